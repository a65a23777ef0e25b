import re
import subprocess
import sys

import pytest

from joint import cli


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_help_shows_an_example_and_loads_no_heavy_library(command):
    script = "import sys; from joint.cli import main; main(sys.argv[1:])"
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", script, *command.split(), "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert re.search(r"(coreflink|python) \S+", result.stdout.partition("\n\n")[2])
    assert not {"numpy", "torch", "fastapi", "duckdb"} & set(result.stderr.split())


@pytest.mark.parametrize(("words", "listed"), [([], "build-kb"), (["evaluate"], "linking")])
def test_a_missing_command_lists_the_choices(words, listed, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(words)
    assert listed in capsys.readouterr().err
