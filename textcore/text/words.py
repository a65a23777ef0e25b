"""Words and sentences with their offsets, split as the Penn Treebank and UD corpora split them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from textcore.text.sentences import DOTTED_WORD, sentence_ends
from textcore.text.spans import CharSpan, WordSpan

_LETTER = r"[\p{L}\p{N}\p{M}]"
_CLITIC = rf"(?i:['’](?:s|re|ve|ll|d|m)|n['’]t)(?!{_LETTER})"
_WORD = regex.compile(
    rf"""
    [A-Za-z]++(?=[ ,])  # Most words, and far sooner than the general pattern finds them.
    | https?://[^\s<>"]*[^\s<>".,;:!?)\]'’”]
    | [\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+
    | {DOTTED_WORD}
    | \p{{N}}+(?:[.,:]\p{{N}}+)+{_LETTER}*
    | (?<={_LETTER}|\.){_CLITIC}
    | {_LETTER}(?:(?!{_CLITIC})(?:{_LETTER}|['’&](?=\p{{L}})))*
    | \.{{2,}} | -{{2,}}
    | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE,
)
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|\u2029")


@dataclass(frozen=True)
class Words:
    """A text, the code-point span of each word, and the position of each sentence's first word."""

    text: str
    offsets: list[CharSpan]
    sentence_starts: list[int]

    def __len__(self) -> int:
        return len(self.offsets)

    @cached_property
    def forms(self) -> list[str]:
        return [self.text[start:end] for start, end in self.offsets]

    @cached_property
    def sentences(self) -> list[WordSpan]:
        return list(map(WordSpan, pairwise([*self.sentence_starts, len(self)])))

    def sentence_of(self, position: int) -> int:
        return bisect_right(self.sentence_starts, position) - 1

    def breaks_line(self, first: int, last: int) -> bool:
        """Whether a line ends between two words."""
        return self.text.find("\n", self.offsets[first][1], self.offsets[last][0]) >= 0

    def characters(self, words: WordSpan) -> CharSpan:
        """The code points that a span of words covers."""
        return CharSpan((self.offsets[words[0]][0], self.offsets[words[1] - 1][1]))

    def covering(self, characters: CharSpan) -> WordSpan:
        """The words that a span of code points touches; an empty span if it touches none."""
        first = bisect_right(self.offsets, characters[0], key=lambda word: word[1])
        return WordSpan((first, bisect_left(self.offsets, characters[1], key=lambda word: word[0])))


def split_words(text: str) -> Words:
    offsets = [CharSpan(match.span()) for match in _WORD.finditer(text)]
    return Words(text, offsets, _sentence_starts(text, offsets))


def join_words(sentences: Sequence[Sequence[str]]) -> Words:
    """Words for tokens that come already split; the text is the tokens with spaces between."""
    offsets: list[CharSpan] = []
    starts: list[int] = []
    cursor = 0
    for sentence in filter(None, sentences):
        starts.append(len(offsets))
        for token in sentence:
            offsets.append(CharSpan((cursor, cursor + len(token))))
            cursor += len(token) + 1
    return Words(" ".join(token for tokens in sentences for token in tokens), offsets, starts)


def _sentence_starts(text: str, offsets: list[CharSpan]) -> list[int]:
    starts = [0] if offsets else []
    ends = set(sentence_ends(text))
    cased = text != text.lower()
    for position in range(1, len(offsets)):
        previous_end, start = offsets[position - 1][1], offsets[position][0]
        gap = text[previous_end:start]
        opens_line = "\n" in gap and not (cased and text[start].islower())
        after_heading = opens_line and _ends_heading(text, offsets, starts[-1], position)
        if previous_end in ends or after_heading or _PARAGRAPH_BREAK.search(gap):
            starts.append(position)
    return starts


def _ends_heading(text: str, offsets: list[CharSpan], first: int, position: int) -> bool:
    """Whether a line break ends a headline or list item, and is not the wrap of a paragraph."""
    start, end = offsets[position - 1]
    if text[start:end].lower() in _CONTINUATIONS:
        return False
    return position - first <= 25 and "\n" not in text[offsets[first][0] : end]


_CONTINUATIONS = frozenset(", a an the of in on at to by for from with and or that as".split())
