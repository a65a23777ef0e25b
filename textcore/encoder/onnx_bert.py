"""A BERT encoder as an ONNX graph, with int8 matrix products.

The graph is written here, not traced, for two reasons. Activations get one scale a piece, so a
result never depends on what else is in the batch. And no torch is needed to build or to run it.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from textcore.devices import open_session
from textcore.encoder.bert_weights import BertShape, Tensors
from textcore.encoder.int8 import FUSED_DOMAIN, quantize

# GELU never goes below -0.17, so nearly all of the byte can serve its positive side.
_GELU_ZERO, _GELU_FLOOR = 16, 0.17


class _Graph:
    """Without `samples` the products are fp32. With them, int8, fitted to those activations."""

    def __init__(
        self, weights: Tensors, shape: BertShape, depth: int, samples: Tensors | None = None
    ) -> None:
        self.weights, self.shape, self.samples = weights, shape, samples
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.product_inputs: dict[str, str] = {}
        self.states = [self._norm("embeddings", "embeddings")]
        for number in range(depth):
            self.states.append(self._layer(self.states[-1], f"encoder.layer.{number}"))

    def op(self, kind: str, *inputs: str | np.ndarray | np.generic, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def serialize(self, outputs: Sequence[str]) -> bytes:
        def declare(name: str) -> onnx.ValueInfoProto:
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["b", "n", None])

        inputs, declared = [declare("embeddings")], list(map(declare, outputs))
        body = helper.make_graph(self.nodes, "encoder", inputs, declared, self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED_DOMAIN, 1)]
        return helper.make_model(body, opset_imports=opsets, ir_version=8).SerializeToString()

    def _constant(self, value: np.ndarray | np.generic) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _layer(self, x: str, name: str) -> str:
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        heads = len(self.weights[f"{roles[0]}.bias"]) // self.shape.head_width
        attended = self.op(
            "MultiHeadAttention", *self._linears(x, roles), num_heads=heads, domain=FUSED_DOMAIN
        )
        [mixed] = self._linears(attended, [f"{name}.attention.output.dense"])
        x = self._norm(self.op("Add", mixed, x), f"{name}.attention.output")
        [wide] = self._linears(x, [f"{name}.intermediate.dense"])
        wide = self.op("Gelu", wide, domain=FUSED_DOMAIN)
        [narrow] = self._linears(wide, [f"{name}.output.dense"], after_gelu=True)
        return self._norm(self.op("Add", narrow, x), f"{name}.output")

    def _norm(self, x: str, block: str) -> str:
        parts = [self.weights[f"{block}.LayerNorm.{part}"] for part in ("weight", "bias")]
        return self.op("LayerNormalization", x, *parts, epsilon=self.shape.epsilon)

    def _linears(self, x: str, names: Sequence[str], *, after_gelu: bool = False) -> list[str]:
        """x W + b for each named layer."""
        layers = [(self.weights[f"{n}.weight"].T, self.weights[f"{n}.bias"]) for n in names]
        self.product_inputs[names[0]] = x
        if self.samples is None:
            return [self.op("Add", self.op("MatMul", x, matrix), bias) for matrix, bias in layers]
        if after_gelu:
            zero = np.uint8(_GELU_ZERO)
            step = self.op("Div", self.op("ReduceMax", x, axes=[-1]), np.float32(255 - zero))
            step = self.op("Max", step, np.float32(_GELU_FLOOR / _GELU_ZERO))
        else:
            # A few channels are far larger than the rest and would use up the byte's range,
            # so most of their size moves into the weights.
            size = np.sqrt(np.mean(self.samples[names[0]] ** 2, axis=(0, 1)))
            size = np.maximum(size / np.median(size) / 2, 1)
            x = self.op("Mul", x, 1 / size)
            layers = [(matrix * size[:, None], bias) for matrix, bias in layers]
            zero = np.uint8(128)
            step = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
            step = self.op("Max", self.op("Div", step, np.float32(127)), np.float32(1e-8))
        one = np.float32(1)
        levels = self.op("QuantizeLinear", self.op("Div", x, step), one, zero)
        outputs = []
        for matrix, bias in layers:
            rounded, steps = quantize(matrix)
            product = self.op(
                "MatMulIntegerToFloat", levels, rounded, one, steps, zero, domain=FUSED_DOMAIN
            )
            outputs.append(self.op("Add", self.op("Mul", product, step), bias))
        return outputs


def build_graph(weights: Tensors, shape: BertShape, *, layers: Sequence[int], int8: bool) -> bytes:
    """Input: summed embeddings [batch, pieces, width]. Output: those layers' states, side by side.

    The embedding tables stay outside, memory-mapped, since a text touches few of their rows.
    """
    graph = _Graph(weights, shape, max(layers))
    if int8:
        graph = _Graph(weights, shape, max(layers), _sample_activations(graph))
    return graph.serialize([graph.op("Concat", *(graph.states[n] for n in layers), axis=-1)])


def _sample_activations(graph: _Graph) -> Tensors:
    """What enters each product on arbitrary pieces: the outsized channels are the same on any."""
    table = graph.weights["embeddings.word_embeddings.weight"]
    count = min(128, graph.shape.max_pieces)
    positions = graph.weights["embeddings.position_embeddings.weight"][-count:]
    embeddings = table[np.arange(count) * 7919 % len(table)] + positions
    session = open_session(graph.serialize(list(graph.product_inputs.values())))
    samples = session.run(None, {"embeddings": embeddings[None]})
    return dict(zip(graph.product_inputs, samples, strict=True))
