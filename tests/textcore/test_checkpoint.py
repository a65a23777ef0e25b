import json

import numpy as np
import pytest

from textcore.checkpoint import load_checkpoint, save_checkpoint
from textcore.errors import CoreflinkError

TENSORS = {"matrix": np.random.default_rng(0).normal(size=(5, 7)).astype(np.float32)}


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 0), (True, 0.02)])
def test_a_round_trip(tmp_path, int8, tolerance):
    save_checkpoint(tmp_path, "toy", {"width": 7}, TENSORS, int8=int8)
    loaded = load_checkpoint(tmp_path, "toy")
    assert loaded.config == {"width": 7}
    assert loaded.tensors.keys() == TENSORS.keys()
    assert np.abs(loaded.tensors["matrix"] - TENSORS["matrix"]).max() <= tolerance


def test_what_cannot_be_opened_says_why(tmp_path):
    with pytest.raises(CoreflinkError, match="not a readable toy checkpoint"):
        load_checkpoint(tmp_path, "toy")
    save_checkpoint(tmp_path, "toy", {}, TENSORS)
    with pytest.raises(CoreflinkError, match="holds no other checkpoint"):
        load_checkpoint(tmp_path, "other")
    header = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps({**header, "format_version": 99}))
    with pytest.raises(CoreflinkError, match="newer coreflink"):
        load_checkpoint(tmp_path, "toy")
