"""Where the models run."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from shutil import which
from typing import Any

from textcore.errors import CoreflinkError


def thread_count() -> int:
    """`$COREFLINK_THREADS`, else 0, which leaves the choice to the runtime."""
    setting = os.environ.get("COREFLINK_THREADS", "0")
    if not setting.isdecimal():
        raise CoreflinkError(f"COREFLINK_THREADS must be a whole number, not {setting!r}")
    return int(setting)


def wants_int8() -> bool:
    """`COREFLINK_FP32=1` keeps the models in fp32 on a CPU."""
    return os.environ.get("COREFLINK_FP32", "") in ("", "0")


def resolve_device(device: str) -> str:
    """Turn `auto` into `cuda` or `cpu`, and refuse a device that is not there."""
    # Asking torch costs seconds, so it is not asked where no NVIDIA driver is in sight.
    has_driver = Path("/dev/nvidiactl").exists() or which("nvidia-smi") is not None
    if device == "cpu" or (device == "auto" and not (has_driver and find_spec("torch"))):
        return "cpu"
    import torch

    if device == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError):
        raise CoreflinkError(f"the device {device} is not available; use --device cpu") from None
    return device


def open_session(model: Path | bytes, weights: Mapping[str, Any] | None = None) -> Any:
    """An ONNX Runtime session on the CPU. `weights` are arrays that the graph marks as external."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count()
    # Spinning threads would hold the cores that torch needs between two calls.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if weights:
        arrays = [array.copy(order="C") for array in weights.values()]
        values = [*map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays)]
        options.add_external_initializers([*weights], values)
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        # The fused kernel takes three times as long as the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
