"""Unlabelled texts for the large model to label: news, official papers, talk and Wikipedia."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from coref.document import GoldDocument
from textcore.files import read_jsonl
from textcore.text.words import split_words

_WORDS = {
    "wikinews": 200_000,
    "wikinews-2004-2009": 240_000,
    "congress-press": 110_000,
    "current-events": 50_000,
    "earnings-calls": 30_000,
    "white-house-briefings": 40_000,
    "court-opinions": 40_000,
}
_ARTICLE_WORDS = 150_000
_LONGEST = 2600
"""In characters. An opening holds the first mentions, and many openings teach more than one end."""
_LONGEST_STORY = 6000
_RUN_WORDS = 8
_PERSONAL = re.compile(r"\b(?:(he|his|him)|she|her)\b", re.IGNORECASE)


class Repeats:
    """Knows a text that is largely one of `texts`, whatever its layout."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._runs = {run for text in texts for run in _runs(text)}

    def __contains__(self, text: str) -> bool:
        runs = _runs(text)
        return 5 * sum(run in self._runs for run in runs) > len(runs)


def _runs(text: str) -> list[int]:
    words = re.findall(r"\w+", text)
    return [hash(tuple(words[at : at + _RUN_WORDS])) for at in range(len(words) - _RUN_WORDS)]


def plain_texts(folder: Path, articles: Path | None, labelled: Repeats) -> Iterator[GoldDocument]:
    """`folder` holds the text files of the public data; `articles` is a dump's export."""
    for name, words in _WORDS.items():
        texts = [record["text"] for _, record in read_jsonl(folder / f"{name}.jsonl.xz")]
        if name.startswith("wikinews"):
            texts = [opening(text, _LONGEST_STORY) for text in texts]
        elif name == "congress-press":
            texts = list(map(opening, texts))
        elif name == "current-events":
            texts = [text for text in texts if text.count(". ") > 1]
        else:
            texts = [stretch for text in texts for stretch in _stretches(text)]
        yield from _sample(name, texts, words, labelled)
    if articles:
        yield from _sample("articles", _article_passages(articles), _ARTICLE_WORDS, labelled)


def _stretches(text: str) -> Iterator[str]:
    """A long transcript or opinion, cut where a paragraph starts."""
    while text:
        yield opening(text)
        text = text[_LONGEST:].partition("\n")[2].strip()


def opening(text: str, length: int = _LONGEST) -> str:
    """The text up to the last full stop within `length` characters."""
    if len(text) <= length:
        return text.strip()
    return text[: max(text.rfind(end, 0, length) for end in (". ", ".\n")) + 1].strip()


def _article_passages(articles: Path) -> Iterator[str]:
    """Openings of all kinds, and paragraphs about people, with as many on women as on men."""
    surplus_of_men = 0
    for number, (_, record) in enumerate(read_jsonl(articles)):
        if number % 8 == 0:
            yield opening(record["text"], _LONGEST // 2)
        for paragraph in record["text"].split("\n")[1:]:
            masculine = [bool(match[1]) for match in _PERSONAL.finditer(paragraph)]
            if len(masculine) >= 4 and 400 < len(paragraph) < _LONGEST // 2:
                step = 1 if 2 * sum(masculine) > len(masculine) else -1
                if surplus_of_men + step <= 10:
                    surplus_of_men += step
                    yield paragraph.strip()
                    break


def _sample(
    name: str, texts: Iterable[str], words: int, labelled: Repeats
) -> Iterator[GoldDocument]:
    shuffled = [text for text in texts if text]
    random.Random(0).shuffle(shuffled)
    for number, text in enumerate(text for text in shuffled if text not in labelled):
        document = GoldDocument(f"{name}-{number}", split_words(text), [])
        yield document
        if (words := words - len(document.words)) <= 0:
            return
