"""Where sentences end. Every package that needs to know asks here."""

import re

import regex

# No sentence ends after one of these, whatever follows.
_LEADING = "Mr|Mrs|Ms|Messrs|Dr|Prof|Rev|Hon|Sen|Rep|Gov|Pres|Gen|Col|Maj|Capt|Lt|Sgt|Adm|Mt|vs|v"
ABBREVIATIONS = (
    f"{_LEADING}|St|Ft|Jr|Sr|Inc|Corp|Co|Ltd|Bros|Ave|Blvd|Jan|Feb|Aug|Sept|Sep|Oct|Nov|Dec|Ph\\.D"
)
"""Words that keep their full stop. A KB's phrases were counted with this list, so it is frozen."""

# "I." may end a sentence, so it is an initial only beside another one.
_INITIAL = r"(?:[A-HJ-Z]|(?<=\b\p{Lu}\.[ ])I|I(?=\.[ ]\p{Lu}\.))\.(?=[ ]\p{Lu})"
DOTTED_WORD = rf"(?:\p{{L}}\.){{2,}}|(?:{ABBREVIATIONS})\.|{_INITIAL}"
"""A pattern for "U.S.", "Inc." and the "J." of "J. Wu"."""

STOP = r"""[.!?…]["'”’)\]]*"""
"""A pattern for the marks that may end a sentence."""

_STOP = re.compile(rf"{STOP}(?=\s+(\S))")
_WORD_START = r"(?<![\p{L}\p{N}\p{M}])"
_AFTER_DOTTED_WORD = regex.compile(rf"(?<={_WORD_START}(?:{DOTTED_WORD}))")
_AFTER_LEADING = regex.compile(rf"(?<={_WORD_START}(?:{_LEADING}|e\.g|i\.e)\.)")
# Function words have a capital only where they open a sentence.
_OPENER = re.compile(
    r"""\s*["“‘]?(?:He|She|It|They|We|You|His|Her|Its|Their|Our|My|The|An|A(?=\s+[a-z])|This|That
    |These|Those|There|But|And|Yet|However|Meanwhile|In|On|At|As|For|By|With|From|After|Before
    |Since|If|When|While|Although|Because|What|Why|How|Some|Many|Most|Both|Now|Then)(?![\w.&-])""",
    re.VERBOSE,
)
_GAP_BEFORE_SENTENCE = re.compile(r"(?:\A|[.!?…:\n])\W*\Z")
_LOOK_BACK = 8
_STORED_GIST_END = re.compile(r"(?<=[a-z0-9]{3}\.)\s+(?=[A-Z])")


def sentence_ends(text: str) -> list[int]:
    """The offset after the closing marks of each sentence that another one follows."""
    # In a text with no capitals, a lower-case word can open a sentence too.
    cased = text != text.lower()
    return [
        stop.end()
        for stop in _STOP.finditer(text)
        if not (cased and stop[1].islower()) and _is_full_stop(text, stop.start(), stop.end())
    ]


def has_opening_word(text: str, at: int) -> bool:
    """Whether the next word is one that opens a sentence and no name, such as "He" or "But"."""
    return bool(_OPENER.match(text, at))


def may_open_sentence(text: str, at: int) -> bool:
    """Whether the punctuation before a word could be the reason for its capital."""
    return bool(_GAP_BEFORE_SENTENCE.search(text[max(at - _LOOK_BACK, 0) : at]))


def first_sentence(text: str) -> str:
    """The text up to its first unmistakable full stop.

    Stored entity vectors were made from this cut, so it cannot follow `sentence_ends`.
    """
    return _STORED_GIST_END.split(text, maxsplit=1)[0]


def _is_full_stop(text: str, start: int, end: int) -> bool:
    """An abbreviation's stop ends the sentence too in "the U.S. He", and not in "the U.S. Army"."""
    if not _AFTER_DOTTED_WORD.match(text, start + 1):
        return True
    return has_opening_word(text, end) and not _AFTER_LEADING.match(text, start + 1)
