"""The parts of a page's title."""

import re
from functools import lru_cache

from indexes.qualifiers import split_title

_AFTER_HEAD = re.compile(r" (?:of|in|for|on|at|to|against) |[,:]")


def qualifier_noun(title: str) -> str:
    """The qualifier's head word: "footballer" for "Al Ash (Welsh footballer, born 1990)"."""
    phrase = _AFTER_HEAD.split(split_title(title)[1], maxsplit=1)[0]
    is_sport = phrase.endswith(("rugby union", "rugby league"))
    return "rugby" if is_sport else phrase.rpartition(" ")[2]


@lru_cache(1 << 12)  # Several steps ask it of one batch of titles.
def head_word(name: str) -> str:
    """In lower case: "bureau" for "Federal Bureau of Investigation"."""
    words = _AFTER_HEAD.split(name, maxsplit=1)[0].split()
    return words[-1].lower().rstrip(".") if words else ""
