"""What each code point is to the anchor normaliser, as tables that numpy can index."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Traits are bits, so that one OR sums up a word and the gap that follows it.
KNOWN = 1 << 0
LETTER = 1 << 1
DIGIT = 1 << 2
CAPITAL = 1 << 3
ALONE = 1 << 4  # a word by itself: "&", "+", "#" or an ideograph
SPACE = 1 << 5
BREAK = 1 << 6  # no phrase crosses it
OPENER = 1 << 7  # a capital after it says nothing about the word
PERIOD = 1 << 8
APOSTROPHE = 1 << 9
COMMA = 1 << 10
EXCLAMATION = 1 << 11
SYMBOL = 1 << 12
PUNCTUATION = PERIOD | APOSTROPHE | COMMA | EXCLAMATION | SYMBOL

_GAPS = {
    ".": PERIOD,
    "'’‘`´ʼ": APOSTROPHE,
    ",": COMMA,
    "!?": EXCLAMATION | OPENER,
    ":": SYMBOL | OPENER,
    "()[]{}<>|;（）": BREAK,
    '"“”„«»…\t\f\0\u2029。！？': BREAK | OPENER,
    "-‐‑–_": 0,
}
_GAP_TRAITS = {character: traits for group, traits in _GAPS.items() for character in group}
_SPELLINGS = {"&": "and", "+": "+", "#": "#", "\u00ad": "", "ʻ": ""}
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})

_BASE = 0x9E3779B97F4A7C15
POWERS = np.array([pow(_BASE, place + 1, 2**64) for place in range(256)], np.uint64)

_traits = np.zeros(0x110000, np.uint16)
_values = np.zeros(0x110000, np.uint64)
_widths = np.zeros(0x110000, np.uint8)


class Characters(NamedTuple):
    """For each code point: its traits, and the hash and length of what it folds to."""

    traits: NDArray[np.uint16]
    values: NDArray[np.uint64]
    widths: NDArray[np.uint8]


def describe(codes: NDArray[np.intp]) -> Characters:
    traits, values, widths = tables(codes)
    return Characters(traits.take(codes), values.take(codes), widths.take(codes))


def tables(codes: NDArray) -> Characters:
    """Indexed by code point, and filled in for these at least."""
    # Filling them for all of Unicode would cost every command a second.
    for code in set(codes[_traits.take(codes) == 0].tolist()):
        _learn(code)
    return Characters(_traits, _values, _widths)


def _learn(code: int) -> None:
    character = chr(code)
    traits = _classify(character)
    folded = _fold(character) if traits & LETTER else ""
    _values[code] = sum(ord(part) * _BASE**place for place, part in enumerate(folded)) % 2**64
    _widths[code] = len(folded)
    _traits[code] = traits | KNOWN  # last, since other threads take it to mean "ready"


def _classify(character: str) -> int:
    if character in _GAP_TRAITS:
        return _GAP_TRAITS[character]
    if character in "&+#" or "\u3040" <= character <= "\u9fff":
        return LETTER | ALONE
    category = unicodedata.category(character)
    if category in ("Lu", "Lt"):
        return LETTER | CAPITAL
    if category == "Nd":
        return LETTER | DIGIT
    if category[0] in "LM" or category == "Nl" or character in _SPELLINGS:
        return 0 if "\ufe00" <= character <= "\ufe0f" else LETTER
    if character.isspace():
        return SPACE
    return 0 if category == "Cf" else SYMBOL


def _fold(character: str) -> str:
    """Without case and accents. Marks that are letters, as in Indic scripts, are kept."""
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    parts = unicodedata.normalize("NFKD", character).casefold().translate(_UNDECOMPOSED)
    return "".join(part for part in parts if not "\u0300" <= part <= "\u036f")
