"""Speed beside the first release's, which is taken from git. Both run on one thread."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from compileall import compile_dir
from contextlib import chdir, contextmanager
from pathlib import Path

from benchmarks._dumps import sample_parts
from benchmarks._measure import measure_build
from benchmarks.annotate import SENTENCE, run_annotate, sentences_of
from el.evaluation.gold import read_gold

_COMMIT = "e419028"
_ROOT = Path(__file__).parents[2]
_TIMER = """
import json, sys, time
from joint import Annotator
settings, texts = json.load(sys.stdin)
annotator = Annotator(**settings)
list(annotator.annotate_many(texts[::10]))
started = time.process_time()
list(annotator.annotate_many([text for at, text in enumerate(texts) if at % 10]))
print(time.process_time() - started)
"""


def run(data: Path, scratch: Path) -> dict[str, float]:
    data, scratch = data.resolve(), scratch.resolve()
    archive = scratch / "first.tar"
    subprocess.run(["git", "-C", _ROOT, "archive", _COMMIT, "-o", archive], check=True)
    shutil.unpack_archive(archive, scratch / "first")
    news, questions = (
        [each.text for each in read_gold(data / "linking" / f"{name}.dev.jsonl.gz")]
        for name in ("news-fair", "webqsp")
    )
    words = sum(len(text.split()) for at, text in enumerate(news) if at % 10)
    figures: dict[str, float] = {}
    for name, checkout in [("first", scratch / "first"), ("now", _ROOT)]:
        with _using(checkout, scratch / f"{name}-cache"):
            seconds, megabytes = min(run_annotate(["--text", SENTENCE]) for _ in range(4))
            figures |= {f"{name}: cold start, s": seconds, f"{name}: cold start, MB": megabytes}
            figures[f"{name}: news, words a CPU s"] = words / _seconds({}, news)
            if name == "now":
                figures["now: fast, words a CPU s"] = words / _seconds({"model": "fast"}, news)
            for job, settings, texts in [
                ("sentences", {}, sentences_of(news[:16])),
                ("elq, questions", {"linker": "elq", "coref": False}, questions),
            ]:
                figures[f"{name}: {job} a CPU s"] = 0.9 * len(texts) / _seconds(settings, texts)
            build = measure_build(sample_parts(data)[:1], scratch / f"{name}-build")
            figures[f"{name}: build, CPU s"] = build.cpu_seconds
    return figures


def _seconds(settings: dict[str, object], texts: list[str]) -> float:
    """For nine texts in ten. The tenth ones come first, to load the models."""
    job = json.dumps([settings, texts])
    return float(subprocess.check_output([sys.executable, "-c", _TIMER], input=job, text=True))


@contextmanager
def _using(checkout: Path, cache: Path) -> Iterator[None]:
    """A Python process that starts in a checkout imports from it."""
    os.environ |= dict.fromkeys(["COREFLINK_THREADS", "OMP_NUM_THREADS"], "1")
    os.environ |= {"COREFLINK_CACHE": str(cache), "PYTHONPATH": str(checkout)}
    for package in ("textcore", "indexes", "el", "kb_build", "coref", "joint"):
        compile_dir(checkout / package, quiet=1)  # as an install does
    with chdir(checkout):
        yield
