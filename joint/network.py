"""The small networks of the joint model. They run in numpy, on features that have names."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from textcore.checkpoint import load_checkpoint, save_checkpoint

SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
_KIND = "joint-scorer"


@dataclass(frozen=True)
class Features:
    names: tuple[str, ...]
    values: np.ndarray
    """[rows, names]"""

    @classmethod
    def of(cls, columns: Mapping[str, ArrayLike]) -> "Features":
        arrays = [np.asarray(column, np.float32) for column in columns.values()]
        return cls(tuple(columns), np.stack(np.broadcast_arrays(*arrays), axis=-1))

    def __getitem__(self, name: str) -> np.ndarray:
        return self.values[..., self.names.index(name)]


@dataclass(frozen=True, kw_only=True)
class Network:
    """f(x) = output · relu(x hidden + bias) + direct · x + offset"""

    features: tuple[str, ...]
    hidden: np.ndarray
    bias: np.ndarray
    output: np.ndarray
    direct: np.ndarray
    offset: np.ndarray

    def __call__(self, features: Features) -> np.ndarray:
        # By name, so that a saved network still works once more features exist.
        x = features.values[..., [features.names.index(name) for name in self.features]]
        hidden = np.maximum(x @ self.hidden + self.bias, 0)
        return hidden @ self.output + x @ self.direct + self.offset

    def save(self, folder: Path) -> None:
        tensors = {name: value for name, value in vars(self).items() if name != "features"}
        save_checkpoint(folder, _KIND, {"features": self.features}, tensors)

    @classmethod
    def load(cls, folder: Path) -> "Network":
        saved = load_checkpoint(folder, _KIND)
        return cls(features=tuple(saved.config["features"]), **saved.tensors)


@dataclass(frozen=True, kw_only=True)
class Networks:
    local: Network
    """Scores the candidates of one name."""
    pooled: Network
    """Scores the candidates of one cluster."""
    knowledge: Network
    """Corrects antecedent scores with what the KB knows."""

    def save(self, folder: Path) -> None:
        for name, network in vars(self).items():
            network.save(folder / name)

    @classmethod
    def load(cls, folder: Path = SHIPPED_WEIGHTS) -> "Networks":
        return cls(**{name: Network.load(folder / name) for name in cls.__annotations__})
