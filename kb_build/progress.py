"""Telling the user how a build is going, on stderr."""

import sys

from tqdm import tqdm


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def progress_bar(total: int | None, unit: str, done: int = 0) -> tqdm:
    """A bar on a terminal, and nothing in a log."""
    return tqdm(
        total=total, initial=done, unit=unit, unit_scale=unit == "B", disable=None, leave=False
    )
