"""A linear model from hashed features to an entity's category and gender."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from indexes.catalog import Gender
from textcore.categories import CATEGORIES
from textcore.checkpoint import load_checkpoint, save_checkpoint

SHIPPED_WEIGHTS = Path(__file__).parent.parent / "weights" / "traits"
BUCKETS = 1 << 17
GENDERS: tuple[Gender, ...] = ("female", "male")
OUTPUTS = len(CATEGORIES) + len(GENDERS)

_KIND = "trait-classifier"
_STEP = 1 / 16


def hash_features(examples: Sequence[list[str]]) -> tuple[NDArray, NDArray]:
    """All the features' buckets, and the bounds of each example's."""
    # No feature holds a line end, and one call encodes them all.
    encoded = "\n".join(chain.from_iterable(examples)).encode(errors="replace").split(b"\n")
    bounds = np.cumsum([0, *map(len, examples)])
    return np.fromiter(map(crc32, encoded), np.int64, bounds[-1]) % BUCKETS, bounds


def pool_contexts(sums: NDArray, counts: NDArray) -> NDArray:
    """More contexts are more evidence, but they repeat each other, so they count as their root."""
    return sums / np.sqrt(np.maximum(counts, 1))[:, None]


def probabilities(scores: NDArray) -> tuple[NDArray, NDArray]:
    """Scores [examples, OUTPUTS] to the probabilities of `CATEGORIES` and of `GENDERS`."""
    parts = np.split(np.exp(np.clip(scores, -60, 60), dtype=np.float64), [len(CATEGORIES)], axis=1)
    categories, genders = (part / part.sum(axis=1, keepdims=True) for part in parts)
    return categories, genders


def score_features(examples: Sequence[list[str]]) -> NDArray[np.float32]:
    """[examples, OUTPUTS]; none may be empty. Weights are sixteenths, so sums are exact."""
    buckets, bounds = hash_features(examples)
    return np.add.reduceat(_shipped_weights().take(buckets, axis=0), bounds[:-1])


def save_weights(weights: NDArray, folder: Path) -> None:
    steps = np.rint(weights / _STEP).clip(-127, 127).astype(np.int8)
    save_checkpoint(folder, _KIND, {"step": _STEP}, {"weights": steps})


@cache
def _shipped_weights() -> NDArray[np.float32]:
    saved = load_checkpoint(SHIPPED_WEIGHTS, _KIND)
    return saved.tensors["weights"] * np.float32(saved.config["step"])
