"""The weights of a BERT-family encoder, under the names that `transformers.BertModel` uses."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from textcore.errors import CoreflinkError
from textcore.tensors import Tensors

_FAMILIES = ("bert", "roberta", "xlm-roberta", "distilbert")
_RENAMES = {
    "LayerNorm.gamma": "LayerNorm.weight",
    "LayerNorm.beta": "LayerNorm.bias",
    "transformer.layer": "encoder.layer",
    "attention.q_lin": "attention.self.query",
    "attention.k_lin": "attention.self.key",
    "attention.v_lin": "attention.self.value",
    "attention.out_lin": "attention.output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class BertShape:
    width: int
    layers: int
    heads: int
    epsilon: float
    first_position: int
    """RoBERTa numbers its positions from the padding id plus one."""
    max_pieces: int

    @property
    def head_width(self) -> int:
        return self.width // self.heads


def read_shape(folder: Path) -> BertShape:
    config = json.loads((folder / "config.json").read_bytes())
    family = config.get("model_type")
    if family not in _FAMILIES or config.get("hidden_act", "gelu") != "gelu":
        raise CoreflinkError(f"{folder} holds a {family} model; use one of {', '.join(_FAMILIES)}")
    first_position = config.get("pad_token_id", 1) + 1 if "roberta" in family else 0
    return BertShape(
        width=config.get("hidden_size") or config["dim"],
        layers=config.get("num_hidden_layers") or config["n_layers"],
        heads=config.get("num_attention_heads") or config["n_heads"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=first_position,
        max_pieces=config["max_position_embeddings"] - first_position,
    )


def read_weights(folder: Path) -> Tensors:
    """The embeddings and layers in fp32, without any task head."""
    from ml_dtypes import bfloat16  # takes half a second, and a converted encoder does without

    weights = {}
    for name, tensor in load_file(folder / "model.safetensors").items():
        name = name.removeprefix("bert.").removeprefix("roberta.").removeprefix("distilbert.")
        for old, new in _RENAMES.items():
            name = name.replace(old, new)
        is_float = tensor.dtype.kind == "f" or tensor.dtype == bfloat16
        if name.startswith(("embeddings.", "encoder.layer.")) and is_float:
            weights[name] = tensor.astype(np.float32, copy=False)
    return weights
