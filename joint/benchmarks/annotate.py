"""The whole pipeline on news against T, one fp32 pass of MiniLM; start-up time and memory."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from el.gold import read_gold
from joint.annotator import Annotator
from joint.benchmarks._reference import cpu_seconds, encoder_pass_seconds

SENTENCE = "Ada Lovelace met Babbage, and she admired his engine."


def run(data: Path, scratch: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    commands = {"--help": ["--help"], "one sentence": ["--text", SENTENCE]}
    for name, arguments in commands.items():
        # The first run fills the caches on disk.
        seconds, megabytes = min(run_annotate(arguments) for _ in range(3))
        figures |= {f"{name}, seconds": seconds, f"{name}, MB": megabytes}

    texts = [each.text for each in read_gold(data / "linking" / "news-fair.dev.jsonl.gz")]
    unit = encoder_pass_seconds(texts)
    words = sum(len(text.split()) for text in texts)
    figures["T, words a CPU second"] = words / unit
    annotators: dict[str, Callable[[], Annotator]] = {
        "default": Annotator,
        "--no-links": partial(Annotator, links=False),
        "--linker tagme --no-coref": partial(Annotator, linker="tagme", coref=False),
    }
    for name, make in annotators.items():
        annotator = make()
        annotator.annotate(SENTENCE)
        seconds = cpu_seconds(partial(list, annotator.annotate_many(texts)))
        figures |= {f"{name}, T": seconds / unit, f"{name}, words a CPU second": words / seconds}
    return figures


def run_annotate(arguments: list[str]) -> tuple[float, float]:
    """The command's wall-clock seconds and peak memory in MB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "joint.annotate", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return time.perf_counter() - started, usage.ru_maxrss / 1024
