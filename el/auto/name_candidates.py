"""The candidates of one text's names, with their features and, once scored, their rankings."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from el.auto.fit_features import fit_columns
from el.auto.name_features import dictionary_columns, name_columns, page_columns
from el.auto.names import Name, defined_acronyms, fuller_names
from el.auto.other_spellings import Surnames, longer_titles, other_senses
from el.auto.ranking import Ranking, rank, top
from el.auto.regions import Setting, find_settings, region_columns
from el.candidates import Candidates, commonest_senses, gather_candidates
from el.context.model import ContextReader
from el.scorer import Features, Scorer
from el.spelling import Spelling, folded_words, shared_trigrams
from el.spotting import Spots, spots_of_all
from el.tagme import TagmeLinker
from indexes.catalog import Entity
from indexes.knowledge_base import KnowledgeBase
from textcore.text.words import Words

_LEAST_COMMONNESS = 0.002
_OFTEN_LINKED = 3
_ALIKE = 0.6
_LOCATED = 0.95


@dataclass(frozen=True, kw_only=True)
class Beliefs:
    """The pages that one text's names may be, each name taken by itself."""

    kb: KnowledgeBase
    reader: ContextReader
    pages: dict[int, Entity]
    listed: Set[tuple[int | None, int]]
    """The pairs of a name and a page that the anchor dictionary has."""
    located: dict[int, int] = field(default_factory=dict)
    """The page of each name that the text gives with its region: "Paris, Texas"."""
    rankings: list[Ranking] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class NameCandidates(Beliefs):
    words: Words
    names: Sequence[Name]
    phrases: list[str]
    fuller: list[list[int]]
    """For each name, the longer names that it may be short for."""
    rows: Candidates
    features: Features

    def scored(self, scorer: Scorer) -> "NameCandidates":
        """With `rankings`. A name that the text locates or spells out means what the text says."""
        rankings = rank(self.rows, self.features, scorer, len(self.names))
        for name, page in self.located.items():
            rankings[name] = {page: max(rankings[name][page], _LOCATED)}
        for short, long in defined_acronyms(self.words, self.names).items():
            if long is None:
                rankings[short] = {}
                continue
            spelt = Spelling.of(self.phrases[long])
            alike = {
                entity: probability
                for entity, probability in rankings[short].items()
                if shared_trigrams(spelt, Spelling.of_title(self.pages[entity].title)) >= _ALIKE
            }
            rankings[short] = max(rankings[long], alike, key=lambda each: top(each)[1])
        return replace(self, rankings=rankings)


class _Text(NamedTuple):
    words: Words
    names: Sequence[Name]
    phrases: list[str]
    vocabulary: frozenset[str]
    settings: dict[int, Setting]


@dataclass(frozen=True)
class CandidateFinder:
    kb: KnowledgeBase
    reader: ContextReader
    surnames: Surnames

    def find(self, texts: Sequence[tuple[Words, Sequence[Name]]]) -> list[NameCandidates]:
        """Each name's commonest senses, and those of its other spellings.

        The texts share the KB's look-ups, whose results depend on no other name.
        """
        kb, own = self.kb, [self._spelt_out(*each) for each in texts]
        anchors = kb.anchors.lookup_many([phrase for each in own for phrase in each.phrases])
        places = [(words.text, [name.characters for name in names]) for words, names in texts]
        spots = spots_of_all(lambda _: anchors, places)
        kept = commonest_senses(spots) & (spots.commonness >= _LEAST_COMMONNESS)
        senses = spots.select(np.ones(len(spots), bool), kept)
        bounds = list(pairwise(accumulate((len(names) for _, names in texts), initial=0)))
        is_linked = (anchors.pages_linking >= _OFTEN_LINKED).tolist()
        others = [
            found
            for each, (first, end) in zip(own, bounds, strict=True)
            for found in self._other_senses(each, is_linked[first:end])
        ]
        rows = gather_candidates(senses, neighbours={}, respelt=dict(enumerate(others)))
        pages = kb.entities(rows.entity.tolist())
        self.reader.keys(pages)  # Computed in one batch, and kept for each text's features.
        senses_by_text = [senses.between(*each) for each in bounds]
        votes = list(map(TagmeLinker(kb).vote_among, senses_by_text))
        shared = Features.of(
            {
                **name_columns(kb, texts, rows.owner),
                **dictionary_columns(kb, rows, anchors, spots, kept, votes),
            }
        )
        found = []
        for text, (first, end), listed in zip(own, bounds, senses_by_text, strict=True):
            part = slice(*rows.owner.searchsorted([first, end]))
            own_rows = Candidates(rows.owner[part] - first, rows.entity[part])
            features = replace(shared, values=shared.values[part])
            found.append(self._candidates(text, own_rows, pages[part], features, listed))
        return found

    def _spelt_out(self, words: Words, names: Sequence[Name]) -> _Text:
        phrases = [words.text[slice(*name.characters)] for name in names]
        vocabulary = frozenset(folded_words(words.text))
        return _Text(words, names, phrases, vocabulary, find_settings(self.kb, words, names))

    def _other_senses(self, text: _Text, is_linked: list[bool]) -> list[dict[int, float]]:
        kb, names, phrases = self.kb, text.names, text.phrases
        # Respelling is slow, and a text repeats its names.
        forms = [(phrase, name.is_concept) for phrase, name in zip(phrases, names, strict=True)]
        of_form = {
            form: other_senses(kb, self.surnames, names[at], phrases[at], is_linked=is_linked[at])
            for form, at in {form: at for at, form in enumerate(forms)}.items()
        }
        organizations = {p for p, n in zip(phrases, names, strict=True) if n.may_be_organization}
        longer = {phrase: longer_titles(kb, phrase, text.vocabulary) for phrase in organizations}
        others = [longer.get(form[0], {}) | of_form[form] for form in forms]
        for at, setting in text.settings.items():
            others[at] |= setting.inside
        return others

    def _candidates(
        self, text: _Text, rows: Candidates, pages: list[Entity], shared: Features, listed: Spots
    ) -> NameCandidates:
        words, names, phrases, vocabulary, settings = text
        columns = {
            **page_columns(names, phrases, vocabulary, rows.owner, pages),
            **region_columns(self.kb, settings, rows, pages),
            **fit_columns(self.reader, words.text, names, rows, pages),
        }
        return NameCandidates(
            kb=self.kb,
            reader=self.reader,
            words=words,
            names=names,
            phrases=phrases,
            fuller=fuller_names(words, names),
            rows=rows,
            features=shared.beside(Features.of(columns)),
            pages={page.id: page for page in pages},
            located={at: top(each.inside)[0] for at, each in settings.items() if each.inside},
            listed=set(zip(listed.spot.tolist(), listed.entity.tolist(), strict=True)),
        )
