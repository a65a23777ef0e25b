"""Weights as ONNX Runtime's int8 products take them."""

import numpy as np

FUSED_DOMAIN = "com.microsoft"
# Without VNNI the CPU sums pairs of byte products in 16 bits, which full-range weights overflow.
_WEIGHT_RANGE = 63


def quantize(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The levels of a matrix [..., inputs, outputs], and the step of each output."""
    steps = np.maximum(np.abs(matrix).max(axis=-2), 1e-9) / _WEIGHT_RANGE
    return np.rint(matrix / steps[..., None, :]).astype(np.int8), steps
