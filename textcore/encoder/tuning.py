"""A fine-tuned encoder, shipped as its difference from the pretrained one."""

import hashlib
from pathlib import Path

import numpy as np

from textcore.checkpoint import load_checkpoint, save_checkpoint
from textcore.encoder.bert_weights import Tensors, read_weights
from textcore.encoder.hub import model_folder
from textcore.encoder.units import KEPT, narrow_like

CASE_TABLE = "embeddings.case_embeddings.weight"
"""[CASE_COUNT, width], added to the input embeddings. It gives an uncased encoder case back."""
_KIND = "encoder-tuning"
_LEVELS = 25
"""A difference is small beside its weight, so these steps are about as fine as the int8 graph's."""


def save_tuning(folder: Path, name: str, tuned: Tensors) -> None:
    """Store what `tuned` changes in, adds to or prunes from the encoder `name`."""
    base = narrow_like(read_weights(model_folder(name)), tuned)
    differences = {key: tensor - base.get(key, 0) for key, tensor in tuned.items()}
    changed = {key: tensor for key, tensor in differences.items() if tensor.any()}
    kept = {key: tensor for key, tensor in tuned.items() if key.endswith(KEPT)}
    save_checkpoint(folder, _KIND, {"encoder": name}, changed | kept, int8=True, levels=_LEVELS)


def tuned_weights(base: Path, tuning: Path | None) -> Tensors:
    weights = read_weights(base)
    if tuning:
        stored = load_checkpoint(tuning, _KIND).tensors
        weights = narrow_like(weights, stored)
        for key, difference in stored.items():
            if not key.endswith(KEPT):
                weights[key] = weights.get(key, 0) + difference
    return weights


def fingerprint(weights: Tensors) -> str:
    """A digest of fp32 weights, whatever precision they later run in."""
    digest = hashlib.sha256()
    for key in sorted(weights):
        digest.update(key.encode())
        digest.update(np.ascontiguousarray(weights[key], dtype="<f4").data)
    return digest.hexdigest()[:16]
