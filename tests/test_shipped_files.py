"""Shipped weights are plain data, so that no library upgrade can stop them from loading."""

import json
from pathlib import Path

from textcore.checkpoint import load_checkpoint

ROOT = Path(__file__).parent.parent
WEIGHTS = [path for path in ROOT.glob("*/weights/**/*") if path.is_file()]


def test_checkpoints_are_versioned_json_and_safetensors_that_load_without_a_model_class():
    assert {path.name for path in WEIGHTS} == {"config.json", "weights.safetensors"}
    for path in WEIGHTS:
        if path.suffix == ".json":
            header = json.loads(path.read_bytes())
            assert header["format_version"] >= 1
            assert load_checkpoint(path.parent, header["kind"]).tensors
