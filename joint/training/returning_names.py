"""Passages in which a name that returns has become a description or a pronoun.

"Toyota ... Toyota" gives "Toyota ... the carmaker". Corpora have few such cases whose entity has a
page, and the coreference model has not seen these.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from el.context.descriptions import description_of
from el.context.vocabulary import definition
from el.evaluation.gold import LabelledText
from el.training.passages import Passage, Target, respelled
from indexes.catalog import Entity
from indexes.knowledge_base import KnowledgeBase
from indexes.traits.nouns import categories_of
from indexes.traits.titles import split_title
from joint.training.namesakes import name_of
from joint.training.passages import cut, own_links, passage_of
from joint.training.texts import LinkedText
from textcore.text.spans import CharSpan, WordSpan
from textcore.text.words import split_words

_SHARES = {"organization": 1, "product": 1, "work": 0.5, "place": 0.3, "person": 0.25}
"""Of the returning names that are taken, since articles are mostly about people."""
_BEFORE = r"(?:(?<=\. )|(?<=\n)|(?<=, )|(?<= that )|(?<= when )|(?<= but )|(?<= after )|(?<= by ))"
_AFTER = r"(?='s | (?:[a-z]+ed|has|had|was|is|will|would|said|also|then|became|won|made|took)\b)"
_DEMONYM = re.compile(r"[A-Z][a-z]+(?:an|ish|ese|ch|i|ine|ss)\b")
_MOST_CHARACTERS = 420
_MISFITS = 0.2
_PRONOUNS = 0.15


class ReturningNames:
    def __init__(self, kb: KnowledgeBase, passages: Iterable[Passage], rng: random.Random) -> None:
        """`passages` show what writers call each page, which its own nouns often lack."""
        self._kb, self._rng = kb, rng
        self._called: dict[int, list[str]] = defaultdict(list)
        self._used: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for passage in passages:
            for each in passage.targets:
                found = description_of(passage.text, CharSpan((each.start, each.end)))
                if each.entity is not None and found.words and not found.in_apposition:
                    self._called[each.entity].append(found.words[-1])

    def texts(self, text: LabelledText, *, is_article: bool) -> Iterator[LinkedText]:
        """One text for each returning name. An article's subject counts as linked too."""
        titles = [text.id] * is_article + [label.title for label in text.labels if label.title]
        for title in dict.fromkeys(titles):
            last_word = split_title(title)[0].split()[-1]
            if text.text.count(last_word) < 2 or (entity := self._kb.find_title(title)) is None:
                continue
            page = self._kb.entity(entity)
            wanted = page.is_name and self._rng.random() < _SHARES.get(page.category, 0)
            if wanted and (made := self._text(text.text, page)):
                yield replace(
                    made, own_links=own_links(passage_of(text, self._kb, counted=is_article))
                )

    def _text(self, text: str, page: Entity) -> LinkedText | None:
        name = name_of(page)
        forms = [name, name.split()[-1]] if page.category == "person" else [name]
        pattern = f"(?:{'|'.join(map(re.escape, forms))})"
        first = re.search(rf"(?<![\w-])(?<![A-Z][a-z]{{2}} ){pattern}\b", text)
        later = first and re.compile(_BEFORE + pattern + _AFTER).search(text, first.end() + 30)
        if not (first and later and later.end() - first.start() < _MOST_CHARACTERS):
            return None
        opens = text[: later.start()].rstrip(" ")[-1] in ".\n"
        if not (worded := self._wording(page, text[later.end()] == "'")):
            return None
        phrase, fits = worded
        end = later.end() + 2 * (phrase in ("his", "her", "its"))
        targets = [Target(*first.span(), page.id), Target(later.start(), end, page.id)]
        changed = respelled(Passage(text, targets), 0, name, targets[0])
        phrase = phrase[0].upper() + phrase[1:] if opens else phrase
        changed = respelled(changed, 1, phrase, changed.targets[1])
        return _labelled(_sentences_around(changed), forms, fits)

    def _wording(self, page: Entity, possessive: bool) -> tuple[str, bool] | None:
        """A phrase, and whether it fits the page. One that does not must stay apart from it."""
        rng = self._rng
        if rng.random() < _PRONOUNS and (page.gender or page.category != "person"):
            pronouns = {"male": ("he", "his"), "female": ("she", "her"), None: ("it", "its")}
            return pronouns[page.gender][possessive], True
        own, called = (
            [noun for noun in nouns if page.category in categories_of(noun) and noun != "person"]
            for nouns in (page.types, self._called[page.id])
        )
        if not own + called:
            return None
        noun = rng.choice(rng.choice([each for each in (own, called) if each]))
        demonym = found[0] if (found := _DEMONYM.match(definition(page))) else ""
        self._used[page.category].append((demonym, noun))
        fits = rng.random() > _MISFITS
        if not fits:
            other_demonym, other_noun = rng.choice(self._used[page.category])
            if demonym and other_demonym not in ("", demonym) and rng.random() < 0.5:
                return f"the {other_demonym} {noun}", False
            if other_noun in (*own, *called):
                return None
            demonym, noun = other_demonym, other_noun
        if (
            page.category == "person"
            and demonym.endswith(("an", "ine"))
            and fits
            and rng.random() < 0.2
        ):
            return f"the {demonym}", fits
        return (f"the {demonym} {noun}" if demonym and rng.random() < 0.4 else f"the {noun}"), fits


def _sentences_around(passage: Passage) -> Passage:
    words, (name, anaphor) = split_words(passage.text), passage.targets
    first, end = words.covering(CharSpan((name.start, anaphor.end)))
    first, end = (
        words.sentences[words.sentence_of(first)][0],
        words.sentences[words.sentence_of(end - 1)][1],
    )
    return cut(passage, words.characters(WordSpan((first, end))))


def _labelled(passage: Passage, forms: list[str], fits: bool) -> LinkedText:
    words, anaphor = split_words(passage.text), passage.targets[1]
    names = re.finditer("|".join(map(re.escape, forms)), passage.text[: anaphor.start])
    cluster_of = {at: 0 for each in names for at in range(*words.covering(CharSpan(each.span())))}
    head = words.covering(CharSpan((anaphor.start, anaphor.end)))[1] - 1
    cluster_of[head] = 0 if fits else 1
    return LinkedText(
        words=words, cluster_of_head=cluster_of, anaphors=frozenset([head]), is_made=True
    )
