"""The layers of a saved ranker, as functions of arrays. Names are those of the torch modules."""

from copy import copy

import numpy as np

from coref.inference.kernels import BiLstm, Int8Linear
from textcore.tensors import Tensors

_LARGE = 100_000
"""The weights from which a layer is quicker in int8."""


class Layers:
    def __init__(self, tensors: Tensors, *, int8: bool) -> None:
        self._tensors, self._prefix, self._int8 = tensors, "", int8
        self._kernels: dict[str, Int8Linear] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        return self._tensors[self._prefix + name]

    def under(self, module: str) -> "Layers":
        part = copy(self)
        part._prefix += f"{module}."
        return part

    def linear(self, name: str, x: np.ndarray) -> np.ndarray:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        if self._int8 and weight.size >= _LARGE and len(x):
            if (key := self._prefix + name) not in self._kernels:
                self._kernels[key] = Int8Linear(weight, bias)
            return self._kernels[key](x)
        y = x @ weight.T
        y += bias
        return y

    def recurrent(self, depth: int) -> BiLstm:
        def gates(name: str) -> np.ndarray:
            # torch orders the gates input, forget, cell, output; ONNX input, output, forget, cell.
            both = np.stack([self[f"{name}_l{depth}"], self[f"{name}_l{depth}_reverse"]])
            return both.reshape(2, 4, -1)[:, [0, 3, 1, 2]].reshape(both.shape)

        biases = np.concatenate([gates("bias_ih"), gates("bias_hh")], axis=1)
        return BiLstm(gates("weight_ih"), gates("weight_hh"), biases, int8=self._int8)

    def feed_forward(self, name: str, x: np.ndarray) -> np.ndarray:
        return self.linear(f"{name}.2", relu(self.linear(f"{name}.0", x)))

    def norm(self, name: str, x: np.ndarray) -> np.ndarray:
        x = x - x.mean(axis=1, keepdims=True)
        x /= np.sqrt(np.square(x).mean(axis=1, keepdims=True) + 1e-5)
        return x * self[f"{name}.weight"] + self[f"{name}.bias"]


def relu(x: np.ndarray) -> np.ndarray:
    """In place."""
    return np.maximum(x, 0, out=x)
