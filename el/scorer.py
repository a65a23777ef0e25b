"""The small feed-forward net that scores candidates. It runs in numpy, on named features."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textcore.checkpoint import load_checkpoint, save_checkpoint
from textcore.tensors import Tensors


@dataclass(frozen=True)
class Features:
    names: tuple[str, ...]
    values: NDArray[np.float32]
    """[rows, names]"""

    @classmethod
    def of(cls, columns: Mapping[str, ArrayLike]) -> "Features":
        """Each column has one value a row."""
        return cls(tuple(columns), np.array([*columns.values()], np.float32).T)

    def columns(self, names: tuple[str, ...]) -> NDArray[np.float32]:
        return self.values[..., _places(names, self.names)]

    def beside(self, other: "Features") -> "Features":
        return Features(self.names + other.names, np.hstack([self.values, other.values]))

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self.values[..., self.names.index(name)]


@dataclass(frozen=True, kw_only=True)
class Scorer:
    """`f(x) = layers(z) + direct · z`, with `z = (x - mean) / spread` and ReLU between layers."""

    features: tuple[str, ...]
    tensors: Tensors

    @classmethod
    def load(cls, folder: Path, kind: str) -> "Scorer":
        saved = load_checkpoint(folder, kind)
        return cls(features=tuple(saved.config["features"]), tensors=saved.tensors)

    def save(self, folder: Path, kind: str) -> None:
        save_checkpoint(folder, kind, {"features": self.features}, self.tensors)

    def __call__(self, features: Features) -> NDArray[np.float32]:
        """A logit for each row. Features are read by name, so a saved scorer outlives new ones."""
        tensors = self.tensors
        hidden = x = (features.columns(self.features) - tensors["mean"]) / tensors["spread"]
        *inner, last = self._layers
        for layer in inner:
            hidden = (hidden @ tensors[layer + "weight"].T + tensors[layer + "bias"]).clip(0)
        logits = hidden @ tensors[last + "weight"][0] + x @ tensors["direct"]
        return logits + tensors[last + "bias"]

    def probabilities(self, features: Features, owner: NDArray[np.intp]) -> NDArray[np.float64]:
        """A softmax over each owner's rows and NIL, whose logit is 0."""
        odds = np.exp(self(features).clip(max=30), dtype=np.float64)
        return odds / (1 + np.bincount(owner, odds)[owner])

    @cached_property
    def _layers(self) -> list[str]:
        return sorted(key.removesuffix("bias") for key in self.tensors if key.endswith("bias"))


@cache
def _places(wanted: tuple[str, ...], names: tuple[str, ...]) -> NDArray[np.intp]:
    return np.array([names.index(name) for name in wanted], np.intp)
