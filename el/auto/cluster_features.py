"""Coreference helps linking: a cluster pools the names, candidates and contexts of its mentions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from el.auto.fit_features import scaled_fit
from el.auto.name_candidates import NameCandidates
from el.auto.name_features import COREFERENCE_FEATURES, is_thing
from el.auto.ranking import top
from el.candidates import Candidates
from el.scorer import Features
from textcore.categories import CATEGORIES

_POOL = 7
_FAINT = 0.001
_BLOCK = 64
_DESCRIPTIONS = 4
_OF_NAMES = (
    *COREFERENCE_FEATURES, *(f"page_is_{category}" for category in CATEGORIES), "page_is_name",
    "link_probability", "capitalised_share", "commonness", "is_title", "popularity", "cased_text",
    "lower_case", "opens_sentence", "beside_capital", "repeats_fit", "description_fit",
    "core_fit", "described_in_apposition", "fame", "fame_gap", "has_age", "long_dead", "given_name",
    "title_in_context", "same_words", "in_region", "rival_in_region", "upper_case", "described",
    "description_has_type", "description_has_category", "page_has_noun",
)  # fmt: skip
"""Features of single names, of which a cluster takes the mean."""
_COLUMNS = (
    "mean_logit best_logit fullest_logit worst_belief best_belief has_fuller_name fuller_belief "
    "fuller_has_no_page fuller_is_other_page fuller_is_person fullest_has_no_page in_dictionary "
    "one_word reads_as_person name_probability is_concept several_forms clustered "
    "believed_elsewhere gender_agrees gender_clashes pronoun_fits_type pronoun_clashes_with_type "
    "type_noun_matches page_is_person"
).split()


@dataclass(frozen=True, kw_only=True)
class ClusterEvidence:
    """What coreference knows of a cluster, as plain data."""

    names: Sequence[int]
    mention_count: int
    genders: Counter[str | None]
    """Of its pronouns."""
    nouns: set[str]
    """Its mentions' head words, in lower case."""
    descriptions: Sequence[str] = ()
    """Its nominals, up to their heads: "French carmaker"."""


def cluster_candidates(
    found: NameCandidates, clusters: Sequence[ClusterEvidence]
) -> tuple[Candidates, Features]:
    """The likeliest pages of each cluster's names, which must have been scored."""
    pooler = _Pooler(found)
    rows = [
        (number, entity, values)
        for number, cluster in enumerate(clusters)
        if cluster.names
        for entity, values in pooler.rows(cluster)
    ]
    owner, entity = (np.array([row[column] for row in rows], np.intp) for column in (0, 1))
    values = np.array([row[2] for row in rows], np.float32).reshape(-1, len(_COLUMNS))
    columns: dict[str, np.ndarray] = dict(zip(_COLUMNS, values.T, strict=True))
    places = np.array([clusters[number].names[0] for number in owner], np.intp)
    columns |= _coherence(found, places, entity) | _fits(found, clusters, owner, entity)
    found_rows = Candidates(owner, entity)
    for name in ("mean_category_agrees", "mean_relatedness"):
        columns[f"{name}_gap"] = columns[name] - found_rows.best(columns[name])
    return found_rows, Features.of(columns)


class _Pooler:
    def __init__(self, found: NameCandidates) -> None:
        self.found, self.rankings = found, found.rankings
        self.forms = [phrase.lower() for phrase in found.phrases]
        self.forms_of_page: dict[int, dict[str, float]] = {}
        for form, own in zip(self.forms, self.rankings, strict=True):
            page, probability = top(own)
            self.forms_of_page.setdefault(page, {}).setdefault(form, probability)

    def rows(self, cluster: ClusterEvidence) -> list[tuple[int, list[float]]]:
        found, names, genders = self.found, cluster.names, cluster.genders
        forms = {self.forms[name] for name in names}
        # What "Fed" may mean by itself says nothing once the cluster holds "Federal Reserve".
        whole = [n for n in names if forms.isdisjoint(self.forms[f] for f in found.fuller[n])]
        own = [self.rankings[name] for name in whole or names]
        fullest = max(names, key=lambda name: found.names[name].word_count + self._sureness(name))
        fuller = [name for name in found.fuller[fullest] if name not in names]
        totals: Counter[int] = Counter()
        for name in [*names, *fuller]:
            totals.update(self.rankings[name])
        personal = genders["male"] + genders["female"] > genders["neuter"]
        gender = max(("male", "female"), key=genders.__getitem__) if personal else None
        rows = []
        for entity in [e for e, total in totals.most_common(_POOL) if total > _FAINT]:
            page = found.pages[entity]
            shares = [each.get(entity, 0.0) for each in own]
            person, thing = page.category == "person", is_thing(page)
            known_gender = page.gender or page.likely_gender
            from_fuller = max((self.rankings[name].get(entity, 0.0) for name in fuller), default=0)
            elsewhere = self.forms_of_page.get(entity, {})
            values = [
                _logit(sum(shares) / len(shares)),
                _logit(max(shares)),
                _logit(self.rankings[fullest].get(entity, 0.0)),
                min(shares),
                max(shares),
                bool(fuller),
                from_fuller,
                max((1 - sum(self.rankings[name].values()) for name in fuller), default=0),
                max(map(self._sureness, fuller), default=0) - from_fuller,
                any(found.names[name].is_person for name in fuller),
                1 - sum(self.rankings[fullest].values()),
                any((name, entity) in found.listed for name in names),
                found.names[fullest].word_count == 1,
                sum(found.names[name].is_person for name in names) / len(names),
                max(found.names[name].probability for name in names),
                found.names[fullest].is_concept,
                len(forms) > 1,
                cluster.mention_count > 1,
                max((p for form, p in elsewhere.items() if form not in forms), default=0),
                bool(gender) and known_gender == gender,
                bool(gender and known_gender) and known_gender != gender,
                (personal and person) or (genders["neuter"] > 0 and thing),
                (personal and thing) or (not personal and genders["neuter"] > 0 and person),
                not cluster.nouns.isdisjoint(page.types),
                person,
            ]
            rows.append((entity, values))
        return rows

    def _sureness(self, name: int) -> float:
        return top(self.rankings[name])[1]


def _logit(probability: float) -> float:
    """Scaled to about the range of the other features."""
    return log((probability + 1e-3) / (1 - probability + 1e-3)) / 4


def _coherence(
    found: NameCandidates, places: np.ndarray, entity: np.ndarray
) -> dict[str, np.ndarray]:
    """Each candidate's relatedness to the pages that nearby names are believed to be."""
    mean, best = np.zeros((2, len(entity)))
    for block in np.unique(places // _BLOCK):
        rows = np.flatnonzero(places // _BLOCK == block)
        margin = _BLOCK // 4
        nearby = found.rankings[max(block * _BLOCK - margin, 0) : (block + 1) * _BLOCK + margin]
        context = np.unique([page for page, sure in map(top, nearby) if sure > 0.5])
        if (others := entity[rows, None] != context).any():
            related = found.kb.inlinks.relatedness(entity[rows], context) * others
            mean[rows] = related.sum(axis=1) / others.sum(axis=1).clip(min=1)
            best[rows] = related.max(axis=1)
    return {"mean_relatedness": 2 * mean, "best_relatedness": best}


def _fits(
    found: NameCandidates,
    clusters: Sequence[ClusterEvidence],
    owner: np.ndarray,
    entity: np.ndarray,
) -> dict[str, np.ndarray]:
    """How well each candidate fits the cluster's nominals, and its names' contexts on average."""
    cluster_of = {name: n for n, cluster in enumerate(clusters) for name in cluster.names}
    row_of = {
        pair: row for row, pair in enumerate(zip(owner.tolist(), entity.tolist(), strict=True))
    }
    pairs = zip(map(cluster_of.get, found.rows.owner), found.rows.entity.tolist(), strict=True)
    rows = np.array([row_of.get(pair, len(owner)) for pair in pairs], np.intp)

    def means(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        sums = np.zeros((len(owner) + 1, values.shape[1]))
        np.add.at(sums, rows, values.astype(float))
        return sums[:-1].T / np.maximum(np.bincount(rows, minlength=len(sums))[:-1], 1)

    phrases = [clusters[number].descriptions[:_DESCRIPTIONS] for number in owner]
    described = np.repeat(np.arange(len(owner)), list(map(len, phrases)))
    pages = [found.pages[each] for each in entity[described]]
    fit = found.reader.description_fit([each for own in phrases for each in own], pages)
    of_names = means(rows, found.features.columns(_OF_NAMES))
    return {
        **{f"mean_{name}": mean for name, mean in zip(_OF_NAMES, of_names, strict=True)},
        "has_nominal": np.array([bool(each) for each in phrases]),
        "nominal_fit": means(described, scaled_fit(fit)[:, None])[0],
    }
