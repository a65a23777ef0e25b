"""Each name's candidate pages, from the anchor dictionary and from FAISS, with their evidence."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import numpy as np

from coref.analysis import Analysis
from coref.mentions import FoundMention
from el.elq.entity_store import EntityStore
from el.elq.mention_encoder import EncodedText
from el.elq.spelling import MATCH_FEATURES, Spelling, compare, folded_words
from el.spotting import is_cased, spots_at
from el.tagme import TagmeLinker
from indexes.anchors import ADDED, REDIRECT, SHORT_TITLE, TITLE
from indexes.catalog import Entity
from indexes.knowledge_base import KnowledgeBase
from joint.linking.names import Name
from joint.network import Features

DENSE_FEATURES = ("has_vectors", "elq_mention", "elq_cosine", "elq_gap", "elq_nearest")
_SENSES = 8
_NEIGHBOURS = 4
_LEAST_COMMONNESS = 0.002
# Counts enter only up to here, where a small KB and a large one already agree.
_ENOUGH_LINKS = 8
_RAREST_SHARE = 2e-5


@dataclass(frozen=True)
class Candidates:
    """One row for each pair of a name and a page, by name."""

    name: np.ndarray
    entity: np.ndarray
    features: Features
    pages: dict[int, Entity]
    listed: Set[tuple[int | None, int]]
    """The pairs of a name and a page that the anchor dictionary has."""


@dataclass(frozen=True)
class Dense:
    """What ELQ adds, where the KB has vectors."""

    text: EncodedText
    entities: EntityStore


def find_candidates(
    kb: KnowledgeBase,
    analysis: Analysis,
    names: Sequence[Name],
    hosts: dict[int, FoundMention],
    dense: Dense | None,
) -> Candidates:
    text = analysis.words.text
    phrases = [text[slice(*name.characters)] for name in names]
    anchors = kb.anchors.lookup_many(phrases)
    spots = spots_at(lambda _: anchors, text, [name.characters for name in names])
    by_commonness = np.lexsort((-spots.commonness, spots.spot))
    rank = np.argsort(by_commonness) - spots.offsets[spots.spot]
    kept = (rank < _SENSES) & (spots.commonness >= _LEAST_COMMONNESS)
    votes = TagmeLinker(kb).vote_among(spots.select(np.ones(len(spots), bool), kept))
    senses = zip(spots.spot[kept].tolist(), spots.entity[kept].tolist(), strict=True)
    sense_of = {pair: row for row, pair in enumerate(senses)}

    spans = np.array([name.span for name in names], np.intp).reshape(-1, 2)
    nearest: list[list[int]] = [[] for _ in names]
    if dense:
        queries = dense.text.vectors(spans)
        nearest = dense.entities.neighbours(queries, _NEIGHBOURS)
    neighbours = {(i, e) for i, ids in enumerate(nearest) for e in ids if not names[i].is_topic}
    pairs = sorted(sense_of.keys() | neighbours)
    owner, entity = np.array(pairs, np.intp).reshape(-1, 2).T
    sense = np.array([sense_of.get(pair, -1) for pair in pairs], np.intp)

    def of_senses(values: np.ndarray) -> np.ndarray:
        return np.append(values, 0)[sense]

    def gap_to_best(values: np.ndarray) -> np.ndarray:
        best = np.full(len(names), -np.inf)
        np.maximum.at(best, owner, values)
        return values - best[owner]

    flags = of_senses(anchors.senses.flags[kept]).astype(int)
    commonness = of_senses(spots.commonness[kept])
    # What a user adds is wanted, though no page links to it.
    links = np.where(flags & ADDED, _ENOUGH_LINKS, of_senses(anchors.senses.links[kept]))
    share = kb.inlinks.count(entity) / max(kb.inlinks.pages, 1)
    share = np.where(flags & ADDED, share.clip(min=50 * _RAREST_SHARE), share)
    popularity = np.log10(share.clip(_RAREST_SHARE, 0.1) / _RAREST_SHARE) / 3
    per_name = {
        **_name_columns(analysis, names, hosts),
        "link_probability": spots.link_probability,
        "capitalised_share": anchors.capitalised_share,
        "phrase_seen": np.minimum(anchors.pages_containing, _ENOUGH_LINKS) / _ENOUGH_LINKS,
        "known_share": np.bincount(spots.spot, spots.commonness, len(names)),
    }
    columns = {
        **{name: np.asarray(values, float)[owner] for name, values in per_name.items()},
        "in_dictionary": sense >= 0,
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
        "tagme_vote": 3 * of_senses(votes.vote),
        "tagme_vote_gap": 3 * gap_to_best(of_senses(votes.vote)),
        "tagme_coherence": 2 * of_senses(votes.coherence),
        **dict.fromkeys(DENSE_FEATURES, np.zeros(len(pairs))),
    }
    if dense:
        cosine = np.einsum("ij,ij->i", dense.entities.vectors(entity), queries[owner])
        columns |= {
            "has_vectors": np.ones(len(pairs)),
            "elq_mention": dense.text.probabilities(spans)[owner],
            "elq_cosine": 2 * cosine,
            "elq_gap": 4 * gap_to_best(cosine),
            "elq_nearest": np.array([nearest[name][:1] == [page] for name, page in pairs]),
        }
    pages = {page.id: page for page in kb.entities(np.unique(entity))}
    columns |= _page_columns(text, phrases, owner, [pages[e] for e in entity])
    return Candidates(owner, entity, Features.of(columns), pages, sense_of.keys())


def _name_columns(
    analysis: Analysis, names: Sequence[Name], hosts: dict[int, FoundMention]
) -> dict[str, list]:
    words = analysis.words
    forms = [words.forms[slice(*name.span)] for name in names]
    types = [hosts[i].entity_type if i in hosts else None for i in range(len(names))]
    openers = set(words.sentence_starts)

    def beside_capital(name: Name) -> bool:
        around = (name.span[0] - 1, name.span[1])
        return any(
            0 <= at < len(words) and at not in openers and words.forms[at][0].isupper()
            for at in around
        )

    return {
        "name_probability": [name.probability for name in names],
        "is_topic": [name.is_topic for name in names],
        "one_word": [len(each) == 1 for each in forms],
        "three_words": [len(each) >= 3 for each in forms],
        "cased_text": [is_cased(words.text)] * len(names),
        "lower_case": ["".join(each).islower() for each in forms],
        "upper_case": ["".join(each).isupper() for each in forms],
        "has_digit": [any(map(str.isdigit, "".join(each))) for each in forms],
        "opens_sentence": [name.span[0] in openers for name in names],
        "beside_capital": list(map(beside_capital, names)),
        "adjective": [analysis.tags[name.span[1] - 1] == "JJ" for name in names],
        "proper_noun": [analysis.tags[name.span[1] - 1].startswith("NNP") for name in names],
        "heads_no_mention": [each is None for each in types],
        **{
            f"reads_as_{kind}": [each == kind for each in types]
            for kind in ("person", "organization", "place", "event", "time")
        },
    }


def _page_columns(
    text: str, phrases: list[str], owner: np.ndarray, pages: list[Entity]
) -> dict[str, np.ndarray]:
    vocabulary = frozenset(folded_words(text))
    said = [Spelling.of(phrase) for phrase in phrases]
    titles = {title: Spelling.of_title(title) for title in {page.title for page in pages}}
    rows = [
        [
            *compare(said[name], titles[page.title], vocabulary),
            not vocabulary.isdisjoint(page.types),
            page.is_name,
            "person" in page.types,
            bool(page.types) and "person" not in page.types,
        ]
        for name, page in zip(owner, pages, strict=True)
    ]
    names = [
        *MATCH_FEATURES,
        "type_noun_in_text",
        "page_is_name",
        "page_is_person",
        "page_is_thing",
    ]
    return dict(zip(names, np.array(rows, float).reshape(-1, len(names)).T, strict=True))
