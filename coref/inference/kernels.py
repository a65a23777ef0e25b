"""The ranker's costly layers, each run by ONNX Runtime as a graph of one operation.

In int8, a call's input shares one scale. A call holds one text, so no other text affects it.
"""

from functools import cache
from typing import Any

import numpy as np

from textcore.devices import open_session
from textcore.encoder.int8 import FUSED_DOMAIN, quantize
from textcore.files import cached_bytes


class Int8Linear:
    def __init__(self, weight: np.ndarray, bias: np.ndarray) -> None:
        levels, steps = quantize(weight.T)
        self._session = _session("DynamicQuantizeMatMul", [levels, steps, None, bias], FUSED_DOMAIN)

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"x": x.astype(np.float32, copy=False)})[0]


def gelu(x: np.ndarray) -> np.ndarray:
    return _gelu_session().run(None, {"x": x})[0]


@cache
def _gelu_session() -> Any:
    return _session("Gelu", [], FUSED_DOMAIN)


class BiLstm:
    """One bidirectional layer of `torch.nn.LSTM`. Each array is [direction, 4 * size, ...]."""

    def __init__(
        self, inward: np.ndarray, recurrent: np.ndarray, biases: np.ndarray, *, int8: bool
    ) -> None:
        settings: dict[str, Any] = {
            "hidden_size": recurrent.shape[-1],
            "direction": "bidirectional",
        }
        if not int8:
            self._session = _session("LSTM", [inward, recurrent, biases], "", **settings)
            return
        (w, w_steps), (r, r_steps) = (quantize(m.swapaxes(1, 2)) for m in (inward, recurrent))
        zeros = np.zeros(w_steps.shape, np.int8)
        inputs = [w, r, biases, None, None, None, None, w_steps, zeros, r_steps, zeros]
        self._session = _session("DynamicQuantizeLSTM", inputs, FUSED_DOMAIN, **settings)

    def __call__(self, words: np.ndarray) -> np.ndarray:
        """[words, width] -> [words, forward and backward state]"""
        return self._session.run(None, {"x": words[:, None]})[0].reshape(len(words), -1)


def _session(kind: str, inputs: list[np.ndarray | None], domain: str, **settings: Any) -> Any:
    """`inputs` are those after `x`. None leaves an optional one out."""
    names = ["" if each is None else f"input{at}" for at, each in enumerate(inputs)]
    weights = {name: each for name, each in zip(names, inputs, strict=True) if each is not None}

    def write_graph() -> bytes:
        from onnx import StringStringEntryProto, TensorProto, helper

        node = helper.make_node(kind, ["x", *names], ["y"], domain=domain, **settings)
        x, y = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in "xy")
        slots = [
            TensorProto(
                name=name,
                dims=array.shape,
                data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
                data_location=TensorProto.EXTERNAL,
                external_data=[StringStringEntryProto(key="location", value=name)],
            )
            for name, array in weights.items()
        ]
        graph = helper.make_graph([node], kind, x, y, slots)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED_DOMAIN, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()

    # Importing onnx takes longer than loading the ranker, so the graph is kept, less its weights.
    shapes = {name: (array.shape, array.dtype.str) for name, array in weights.items()}
    return open_session(cached_bytes(repr((kind, shapes, settings)), write_graph), weights)
