import itertools
import os
import signal
from pathlib import Path

import pytest

from textcore.errors import CoreflinkError
from textcore.executors import Executor, open_executor
from textcore.files import content_suffix


def test_items_are_read_lazily():
    assert list(itertools.islice(Executor().map(str, itertools.count()), 3)) == ["0", "1", "2"]


def test_processes_keep_the_order_and_a_killed_one_is_an_error():
    with pytest.raises(CoreflinkError, match="was killed"), open_executor(workers=2) as executor:
        names = [Path(f"a.{number}") for number in range(20)]
        assert list(executor.map(content_suffix, names)) == [name.suffix for name in names]
        list(executor.map(signal.raise_signal, [signal.SIGKILL]))


def test_ray_runs_a_killed_task_again_and_passes_errors_on(ray_address, tmp_path):
    marker = tmp_path / "killed"

    def square(number):
        if number == 3 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        if number < 0:
            raise CoreflinkError("one clear line")
        return number * number

    with open_executor(ray_address=ray_address) as executor:
        assert list(executor.map(square, range(6))) == [0, 1, 4, 9, 16, 25]
        assert marker.exists()
        with pytest.raises(CoreflinkError, match=r"^one clear line$"):
            list(executor.map(square, [-1]))
