import re

import pytest

from indexes.starter_archive import unpack_starter
from joint import Annotator, Document, Entity, Mention

_MARK = re.compile(r"\{|\}(\d+)([Nnp])")
_KINDS = {"N": "name", "n": "nominal", "p": "pronoun"}


def _marked(markup, titles=(), id=None):
    """A document from "{Ann}0N fed {{her}0p cat}1n": entity numbers, then Name, nominal, pronoun.

    The first entities take `titles` as their pages.
    """
    text, cursor, opened, found = "", 0, [], []
    for mark in _MARK.finditer(markup):
        text += markup[cursor : mark.start()]
        cursor = mark.end()
        if mark[1]:
            found.append((opened.pop(), len(text), int(mark[1]), _KINDS[mark[2]]))
        else:
            opened.append(len(text))
    text += markup[cursor:]
    links = {
        number: {"title": title, "qid": f"Q{number + 1}", "score": 0.9}
        for number, title in enumerate(titles)
    }
    mentions = [
        Mention(start, end, text[start:end], kind, entity, **links.get(entity, {}))
        for start, end, entity, kind in sorted(found, key=lambda span: (span[0], -span[1]))
    ]
    entities = []
    for number in sorted({mention.entity for mention in mentions}):
        members = [mention for mention in mentions if mention.entity == number]
        name = min(members, key=lambda mention: (mention.kind != "name", -len(mention.text))).text
        link = links.get(number, {})
        url = f"https://en.wikipedia.org/wiki/{link['title'].replace(' ', '_')}" if link else None
        entities.append(Entity(name, members, url=url, type="person" if link else None, **link))
    return Document(id, text, mentions, entities)


@pytest.fixture(scope="session")
def marked():
    return _marked


@pytest.fixture(scope="session")
def story():
    return _marked(
        "😀 {Ada Lovelace}0N met {Babbage}1N.\r\n{She}0p admired {{his}1p engine}2n, as {Zoë Kim}3N"
        " says.",
        titles=["Ada Lovelace", "Charles Babbage"],
        id="story.txt",
    )


@pytest.fixture(scope="session")
def starter_kb():
    return unpack_starter()


@pytest.fixture(scope="session")
def default_annotator(starter_kb):
    return Annotator(starter_kb)


@pytest.fixture(scope="session")
def tagme_annotator(starter_kb):
    return Annotator(starter_kb, linker="tagme", coref=False)
