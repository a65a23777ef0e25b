"""The evidence for each candidate of a name. None of it grows with the KB."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from el.auto.names import Name
from el.candidates import SpanCandidates
from el.spelling import MATCH_FEATURES, Spelling, compare
from el.spotting import Spots, is_cased
from el.tagme import Votes
from indexes.anchors import ADDED, REDIRECT, SHORT_TITLE, TITLE, Anchors
from indexes.catalog import Entity
from indexes.knowledge_base import KnowledgeBase
from textcore.categories import CATEGORIES
from textcore.text.given_names import is_given_name
from textcore.text.lexicon import is_common_word
from textcore.text.names.vocabulary import TITLES
from textcore.text.words import Words

_TYPES = ("person", "organization", "place", "event", "time")
COREFERENCE_FEATURES = (
    "name_probability", "adjective", "proper_noun", "heads_no_mention", "category_agrees",
    *(f"reads_as_{kind}" for kind in _TYPES),
)  # fmt: skip
"""Only the scorer of clusters reads these, so that of names suits any coreference model."""
# Counts enter only up to here, where a small KB and a large one already agree.
_ENOUGH_LINKS = 8
_RAREST_SHARE = 2e-5
_FAME_OF_ADDED = 0.67
# News is seldom about the long dead, unless it names such a year.
_LONG_DEAD, _BORN_LONG_AGO = 1995, 1925
_OLD_YEAR = re.compile(r"\b1(?:[0-8]\d|9[0-7])\d\b")


def dictionary_columns(
    kb: KnowledgeBase,
    rows: SpanCandidates,
    anchors: Anchors,
    spots: Spots,
    kept: NDArray[np.bool_],
    votes: Sequence[Votes],
) -> dict[str, ArrayLike]:
    """`anchors` and `spots` have one entry a name, and `votes` one a text.

    `kept` are the senses in `rows`.
    """
    owner, entity, of_senses = rows.owner, rows.entity, rows.of_senses
    vote = of_senses(np.concatenate([each.vote for each in votes]))
    coherence = of_senses(np.concatenate([each.coherence for each in votes]))

    def gap_to_best(values: NDArray) -> NDArray:
        return values - rows.best(values)

    flags = of_senses(anchors.senses.flags[kept]).astype(int)
    commonness = of_senses(spots.commonness[kept])
    # What a user adds is wanted, though no page links to it.
    links = np.where(flags & ADDED, _ENOUGH_LINKS, of_senses(anchors.senses.links[kept]))
    share = kb.inlinks.count(entity) / max(kb.inlinks.pages, 1)
    share = np.where(flags & ADDED, share.clip(min=50 * _RAREST_SHARE), share)
    popularity = np.log10(share.clip(_RAREST_SHARE, 0.1) / _RAREST_SHARE) / 3
    fame = np.where(flags & ADDED, _FAME_OF_ADDED, kb.popularity(entity))
    per_name = {
        "link_probability": spots.link_probability,
        "capitalised_share": anchors.capitalised_share,
        "phrase_seen": np.minimum(anchors.pages_containing, _ENOUGH_LINKS) / _ENOUGH_LINKS,
        "known_share": np.bincount(spots.spot, spots.commonness, len(spots)),
    }
    return {
        **{name: np.asarray(values, float)[owner] for name, values in per_name.items()},
        "in_dictionary": rows.sense >= 0,
        "commonness": commonness,
        "log_commonness": np.log10(commonness + 1e-3) / 3 + 1,
        "commonness_gap": gap_to_best(commonness),
        "linked": np.minimum(links, 1),
        "often_linked": np.minimum(links, _ENOUGH_LINKS) / _ENOUGH_LINKS,
        "is_title": flags & (TITLE | ADDED) > 0,
        "is_redirect": flags & REDIRECT > 0,
        "is_short_title": flags & SHORT_TITLE > 0,
        "popularity": popularity,
        "popularity_gap": gap_to_best(popularity),
        "fame": 3 * fame,
        "fame_gap": 3 * gap_to_best(fame),
        "namesakes": np.log(np.bincount(owner)[owner]) / 2,
        "tagme_vote": 3 * vote,
        "tagme_vote_gap": 3 * gap_to_best(vote),
        "tagme_coherence": 2 * coherence,
        "other_spelling_share": rows.respelt_share,
        "has_senses": np.diff(spots.offsets)[owner] > 0,
    }


def name_columns(
    kb: KnowledgeBase, texts: Sequence[tuple[Words, Sequence[Name]]], owner: NDArray[np.intp]
) -> dict[str, ArrayLike]:
    """What each row's name is like, whatever the page. The names count through all the texts."""
    # A name made of common words has more namesakes.
    spans = [(words, name.span) for words, names in texts for name in names]
    ends = [words.forms[at] for words, (start, end) in spans for at in (start, end - 1)]
    counts = kb.anchors.lookup_many(ends).pages_containing.reshape(-1, 2)
    shares = counts / max(kb.inlinks.pages, 1)
    first_word, last_word = np.log10(shares.clip(5 * _RAREST_SHARE, 0.1).T) / 3 + 1
    of_texts = [_name_columns(*each) for each in texts]
    columns = {name: [v for each in of_texts for v in each[name]] for name in of_texts[0]}
    columns |= {"first_word_share": first_word, "last_word_share": last_word}
    return {name: np.asarray(values, float)[owner] for name, values in columns.items()}


def _name_columns(words: Words, names: Sequence[Name]) -> dict[str, list]:
    forms = [words.forms[slice(*name.span)] for name in names]
    types = [name.entity_type for name in names]
    openers = set(words.sentence_starts)

    def beside_capital(name: Name) -> bool:
        around = (name.span[0] - 1, name.span[1])
        return any(
            0 <= at < len(words) and at not in openers and words.forms[at][0].isupper()
            for at in around
        )

    repeats = Counter(map(tuple, forms))
    before = [words.forms[name.span[0] - 1].lower() if name.span[0] else "" for name in names]
    return {
        "given_name": [is_given_name(each[0]) for each in forms],
        "common_words": [sum(map(is_common_word, each)) / len(each) for each in forms],
        "repeats": [np.log(min(repeats[tuple(each)], 8)) / 2 for each in forms],
        "after_the": [each == "the" for each in before],
        "after_title": [each.rstrip(".") in TITLES for each in before],
        "after_in": [each in ("in", "near", "from") for each in before],
        "names_old_year": [bool(_OLD_YEAR.search(words.text))] * len(names),
        "name_probability": [name.probability for name in names],
        "is_concept": [name.is_concept for name in names],
        "one_word": [len(each) == 1 for each in forms],
        "three_words": [len(each) >= 3 for each in forms],
        "cased_text": [is_cased(words.text)] * len(names),
        "lower_case": ["".join(each).islower() for each in forms],
        "upper_case": ["".join(each).isupper() for each in forms],
        "has_digit": [any(map(str.isdigit, "".join(each))) for each in forms],
        "opens_sentence": [name.span[0] in openers for name in names],
        "beside_capital": list(map(beside_capital, names)),
        "adjective": [name.tag == "JJ" for name in names],
        "proper_noun": [name.tag.startswith("NNP") for name in names],
        "heads_no_mention": [each is None for each in types],
        **{f"reads_as_{kind}": [each == kind for each in types] for kind in _TYPES},
    }


def page_columns(
    names: Sequence[Name],
    phrases: list[str],
    vocabulary: frozenset[str],
    owner: np.ndarray,
    pages: list[Entity],
) -> dict[str, ArrayLike]:
    """What each row's page is, and how its title compares with the name and the text's words."""
    said = [Spelling.of(phrase) for phrase in phrases]
    rows = [
        [
            *compare(said[name], Spelling.of_title(page.title), vocabulary),
            not vocabulary.isdisjoint(page.types),
            page.is_name,
            is_thing(page),
            len(page.types) > (page.category == "person"),
            _is_long_dead(page),
            names[name].categories[CATEGORIES.index(page.category)],
            *(page.category == category for category in CATEGORIES),
        ]
        for name, page in zip(owner.tolist(), pages, strict=True)
    ]
    columns = [
        *MATCH_FEATURES,
        "type_noun_in_text",
        "page_is_name",
        "page_is_thing",
        "page_has_noun",
        "long_dead",
        "category_agrees",
        *(f"page_is_{category}" for category in CATEGORIES),
    ]
    return dict(zip(columns, np.array(rows, float).reshape(-1, len(columns)).T, strict=True))


def _is_long_dead(page: Entity) -> bool:
    return page.died < _LONG_DEAD if page.died else 0 < (page.born or 0) < _BORN_LONG_AGO


def is_thing(page: Entity) -> bool:
    """Whether the page is known not to be a person's."""
    return page.category != "person" and (page.category != "other" or bool(page.types))
