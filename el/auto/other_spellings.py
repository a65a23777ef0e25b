"""Candidates for a name that editors have not linked as it is written."""

import re
from collections import defaultdict
from functools import cached_property

from el.auto.names import Name
from el.spelling import Spelling, best_senses, folded_words, respelt_senses, title_parts
from indexes.catalog import Entity
from indexes.knowledge_base import KnowledgeBase
from indexes.traits.nouns import categories_of
from textcore.text.given_names import is_given_name
from textcore.text.lexicon import is_known_word
from textcore.text.names import parse_name
from textcore.text.names.regions import region_of

_EACH, _LONGER = 3, 24
_BEST_KNOWN = 25_000
"""The most linked pages, among which a bare surname is looked for."""
_LETTERS = re.compile(r"[^\W\d_]+")


class Surnames:
    """The best known people, by surname."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb

    def bearers(self, surname: str) -> dict[int, float]:
        """The most linked few, each with its share of their in-links."""
        ids = self._index.get("".join(folded_words(surname)), [])
        if not ids:
            return {}
        counts = self._kb.inlinks.count(ids) + 1
        return dict(zip(ids[:_EACH], counts / counts.sum(), strict=False))

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for entity, title in self._kb.best_known("person", _BEST_KNOWN).items():
            if len(set(words := folded_words(title_parts(title)[0]))) > 1:
                index[words[-1]].append(entity)
        return index


def other_senses(
    kb: KnowledgeBase, surnames: Surnames, name: Name, phrase: str, *, is_linked: bool
) -> dict[int, float]:
    """Pages with their shares: a surname's bearers, and a shorter or respelt form's senses.

    `is_linked` says that editors link the phrase often, so that it is no slip of the pen.
    """
    found: dict[int, float] = {}
    if name.word_count == 1 and not name.is_concept:
        found = surnames.bearers(phrase)
    lookup = kb.anchors.lookup_many
    if (region := region_of(parse_name(phrase).words)) and region.name != phrase:
        found |= best_senses(lookup([region.name]), 1)
    elif not (is_linked or name.is_concept):
        shorter = _shorter_forms(phrase)
        senses = best_senses(lookup(shorter), _EACH) if shorter else {}
        # To drop a one-letter word is no respelling.
        if not senses and min(map(len, phrase.split()), default=0) > 1:
            senses = respelt_senses(lookup, phrase, _EACH, doubtful_places(phrase))
        found |= senses
    return found


def longer_titles(kb: KnowledgeBase, phrase: str, vocabulary: frozenset[str]) -> dict[int, float]:
    """Organisations whose titles begin with the phrase, as a team's does with its town's name.

    Those come first whose other words are in the text's `vocabulary`.
    """
    pages = [page for page in kb.beginning_with(phrase, _LONGER) if page.category == "organization"]
    said = Spelling.of(phrase).words

    def support(page: Entity) -> float:
        unsaid = Spelling.of_title(page.title).words - said
        return len(unsaid & vocabulary) / (len(unsaid) + 1)

    chosen = {*pages[:2], *sorted(pages, key=support, reverse=True)[:2]}
    return {page.id: 0.0 for page in chosen}


def doubtful_places(phrase: str) -> list[int]:
    """The offsets in and around its unknown words: "Tom Hale" is no slip for "Tom Hall"."""
    words = (word for word in _LETTERS.finditer(phrase) if not is_known_word(word[0]))
    return [at for word in words for at in range(max(word.start() - 1, 0), word.end() + 1)]


def _shorter_forms(phrase: str) -> list[str]:
    """Without a legal form, a middle name or a leading title: "Acme Ltd", "Judge Ann B. Lee"."""
    words, parsed = phrase.split(), parse_name(phrase)
    forms = [parsed.without_legal_form, parsed.without_titles]
    # A title may have several words, as in "First Lady Ann Lee", and a given name may be a noun.
    places = range(max(len(words) - 2, len(words) > 1))
    if titles := [at for at in places if "person" in categories_of(words[at].lower())]:
        forms.append(" ".join(words := words[titles[-1] + 1 :]))
    if len(words) == 3 and (is_given_name(words[0]) or words[1].endswith(".")):
        forms.append(f"{words[0]} {words[2]}")
    return [form for form in dict.fromkeys(forms) if form and form != phrase]
