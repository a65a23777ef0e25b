"""The layers of a saved ranker, as functions of arrays. Names are those of the torch modules."""

import numpy as np

from coref.inference.kernels import BiLstm, Int8Linear
from textcore.tensors import Tensors

_LARGE = 100_000
"""The weights from which a layer is quicker in int8."""


class Layers:
    def __init__(self, tensors: Tensors, *, int8: bool) -> None:
        self._tensors, self._int8 = tensors, int8
        self._parts: dict[str, Layers] = {}
        self._kernels: dict[str, Int8Linear] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        return self._tensors[name]

    def under(self, module: str) -> "Layers":
        if module not in self._parts:
            own = (name for name in self._tensors if name.startswith(f"{module}."))
            tensors = {name.partition(".")[2]: self._tensors[name] for name in own}
            self._parts[module] = Layers(tensors, int8=self._int8)
        return self._parts[module]

    def linear(self, name: str, x: np.ndarray) -> np.ndarray:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        if self._int8 and weight.size >= _LARGE and len(x):
            if name not in self._kernels:
                self._kernels[name] = Int8Linear(weight, bias)
            return self._kernels[name](x)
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
        x = x - x.sum(axis=1, keepdims=True) / x.shape[1]
        x /= np.sqrt(np.vecdot(x, x) / x.shape[1] + 1e-5)[:, None]
        x *= self[f"{name}.weight"]
        x += self[f"{name}.bias"]
        return x


def softmax_in_runs(scores: np.ndarray, firsts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Along the last axis, in each of the runs that start at `firsts`."""
    odds = np.exp(scores - np.maximum.reduceat(scores, firsts, axis=-1).repeat(sizes, axis=-1))
    return odds / np.add.reduceat(odds, firsts, axis=-1).repeat(sizes, axis=-1)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


def relu(x: np.ndarray) -> np.ndarray:
    """In place."""
    return np.maximum(x, 0, out=x)
