"""The whole pipeline on news against T, one fp32 pass of MiniLM; start-up time and memory."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks._reference import cpu_seconds, encoder_pass_seconds
from el.evaluation.gold import read_gold
from joint.annotator import Annotator, batches_of_texts
from textcore.text.words import split_words

SENTENCE = "Ada Lovelace met Babbage, and she admired his engine."
# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def run(data: Path, scratch: Path) -> dict[str, float]:
    figures: dict[str, float] = {}
    commands = {"--help": ["--help"], "one sentence": ["--text", SENTENCE]}
    for name, arguments in commands.items():
        # The first run fills the caches on disk.
        seconds, megabytes = min(run_annotate(arguments) for _ in range(3))
        figures |= {f"{name}, seconds": seconds, f"{name}, MB": megabytes}

    texts = [each.text for each in read_gold(data / "linking" / "news-fair.dev.jsonl.gz")]
    return figures | _time_on_news(texts) | _time_on_sentences(texts[:8])


def _time_on_news(texts: list[str]) -> dict[str, float]:
    annotators = {
        "default": Annotator(),
        "--model fast": Annotator(model="fast"),
        "--model large": Annotator(model="large"),
        "--no-links": Annotator(links=False),
        "--linker tagme --no-coref": Annotator(linker="tagme", coref=False),
    }
    for annotator in annotators.values():
        annotator.annotate(SENTENCE)
    seconds = dict.fromkeys(["T", *annotators], 0.0)
    # They take turns, so that a machine whose speed drifts slows them all alike.
    for batch in batches_of_texts((None, text) for text in texts):
        seconds["T"] += encoder_pass_seconds([item[1] for item in batch])
        for name, annotator in annotators.items():
            seconds[name] += cpu_seconds(partial(list, annotator.annotate_many(batch)))
    words = sum(len(text.split()) for text in texts)
    return {
        **{f"{name}, words a CPU second": words / spent for name, spent in seconds.items()},
        **{f"{name}, T": seconds[name] / seconds["T"] for name in annotators},
    }


def sentences_of(texts: list[str]) -> list[str]:
    return [
        words.text[slice(*words.characters(sentence))]
        for words in map(split_words, texts)
        for sentence in words.sentences
    ]


def _time_on_sentences(texts: list[str]) -> dict[str, float]:
    """Each sentence as a document, which is where batching across documents tells."""
    sentences, annotator = sentences_of(texts), Annotator()
    list(annotator.annotate_many(sentences))
    ways = {
        "one by one": map(annotator.annotate, sentences),
        "in batches": annotator.annotate_many(sentences),
    }
    return {
        f"sentences a CPU second, {name}": len(sentences) / cpu_seconds(partial(list, documents))
        for name, documents in ways.items()
    }


def run_annotate(arguments: list[str]) -> tuple[float, float]:
    """The command's wall-clock seconds and peak memory in MB."""
    command = [sys.executable, "-c", _LAUNCHER, sys.executable, "-m", "joint.annotate", *arguments]
    seconds, kilobytes = subprocess.check_output(command).split()
    return float(seconds), int(kilobytes) / 1024
