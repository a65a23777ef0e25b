"""Coreference helps linking: a cluster pools the names, candidates and contexts of its mentions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coref.pronouns import pronoun_of
from joint.linking.groups import Group
from joint.network import Features
from joint.reading import Beliefs, Reading, favourite

_POOL = 6
_FAINT = 0.002
_BLOCK = 64
_COLUMNS = (
    "mean_logit best_logit fullest_logit worst_belief best_belief has_fuller_name fuller_belief "
    "fuller_has_no_page fuller_is_other_page fuller_is_person fullest_has_no_page in_dictionary "
    "one_word reads_as_person name_probability is_topic several_forms clustered believed_elsewhere "
    "gender_agrees gender_clashes pronoun_fits_type pronoun_clashes_with_type type_noun_matches "
    "page_is_person"
).split()


@dataclass(frozen=True)
class Pooled:
    """One row for each pair of a group and a page, by group."""

    group: np.ndarray
    entity: np.ndarray
    features: Features


def pool(reading: Reading, groups: Sequence[Group], beliefs: Sequence[Beliefs]) -> Pooled:
    """`beliefs` are each name's own, before any pooling."""
    pooler = _Pooler(reading, beliefs)
    rows = [
        (number, entity, values)
        for number, group in enumerate(groups)
        if group.names
        for entity, values in pooler.rows(group)
    ]
    owner, entity = (np.array([row[column] for row in rows], np.intp) for column in (0, 1))
    values = np.array([row[2] for row in rows], np.float32).reshape(-1, len(_COLUMNS))
    columns = dict(zip(_COLUMNS, values.T, strict=True))
    places = np.array([groups[number].names[0] for number in owner], np.intp)
    columns |= _coherence(reading, beliefs, places, entity)
    return Pooled(owner, entity, Features.of(columns))


class _Pooler:
    def __init__(self, reading: Reading, beliefs: Sequence[Beliefs]) -> None:
        self.reading, self.beliefs = reading, beliefs
        text = reading.analysis.words.text
        self.forms = [text[slice(*name.characters)].lower() for name in reading.names]
        self.forms_of_page: dict[int, dict[str, float]] = {}
        for form, own in zip(self.forms, beliefs, strict=True):
            page, probability = favourite(own)
            self.forms_of_page.setdefault(page, {}).setdefault(form, probability)

    def rows(self, group: Group) -> list[tuple[int, list[float]]]:
        reading, names = self.reading, group.names
        forms = {self.forms[name] for name in names}
        # What "Fed" may mean by itself says nothing once the cluster holds "Federal Reserve".
        whole = [n for n in names if forms.isdisjoint(self.forms[f] for f in reading.fuller[n])]
        own = [self.beliefs[name] for name in whole or names]
        fullest = max(names, key=lambda name: self._word_count(name) + self._sureness(name))
        fuller = [name for name in reading.fuller[fullest] if name not in names]
        totals: Counter[int] = Counter()
        for name in names + fuller:
            totals.update(self.beliefs[name])
        genders, nouns = self._descriptions(group)
        personal = genders["male"] + genders["female"] > genders["neuter"]
        gender = max(("male", "female"), key=genders.__getitem__) if personal else None
        rows = []
        for entity in [e for e, total in totals.most_common(_POOL) if total > _FAINT]:
            page = reading.candidates.pages[entity]
            shares = [each.get(entity, 0.0) for each in own]
            person, thing = "person" in page.types, bool(page.types) and "person" not in page.types
            from_fuller = max((self.beliefs[name].get(entity, 0.0) for name in fuller), default=0)
            elsewhere = self.forms_of_page.get(entity, {})
            values = [
                _logit(sum(shares) / len(shares)),
                _logit(max(shares)),
                _logit(self.beliefs[fullest].get(entity, 0.0)),
                min(shares),
                max(shares),
                bool(fuller),
                from_fuller,
                max((1 - sum(self.beliefs[name].values()) for name in fuller), default=0),
                max(map(self._sureness, fuller), default=0) - from_fuller,
                any(map(reading.is_person, fuller)),
                1 - sum(self.beliefs[fullest].values()),
                any((name, entity) in reading.candidates.listed for name in names),
                self._word_count(fullest) == 1,
                sum(map(reading.is_person, names)) / len(names),
                max(reading.names[name].probability for name in names),
                reading.names[fullest].is_topic,
                len(forms) > 1,
                len(group.mentions) > 1,
                max((p for form, p in elsewhere.items() if form not in forms), default=0),
                bool(gender) and page.gender == gender,
                bool(gender and page.gender) and page.gender != gender,
                (personal and person) or (genders["neuter"] > 0 and thing),
                (personal and thing) or (not personal and genders["neuter"] > 0 and person),
                not nouns.isdisjoint(page.types),
                person,
            ]
            rows.append((entity, values))
        return rows

    def _descriptions(self, group: Group) -> tuple[Counter[str | None], set[str]]:
        """The genders of a group's pronouns, and the head nouns of its nominals."""
        analysis = self.reading.analysis
        heads = [analysis.words.forms[analysis.mentions[index].head] for index in group.mentions]
        genders = Counter(pronoun.gender for pronoun in map(pronoun_of, heads) if pronoun)
        return genders, {head.lower() for head in heads}

    def _word_count(self, name: int) -> int:
        start, end = self.reading.names[name].span
        return end - start

    def _sureness(self, name: int) -> float:
        return favourite(self.beliefs[name])[1]


def _logit(probability: float) -> float:
    """Scaled to about the range of the other features."""
    return float(np.log((probability + 1e-3) / (1 - probability + 1e-3))) / 4


def _coherence(
    reading: Reading, beliefs: Sequence[Beliefs], places: np.ndarray, entity: np.ndarray
) -> dict[str, np.ndarray]:
    """Each candidate's relatedness to the pages that nearby names are believed to be."""
    mean, best = np.zeros((2, len(entity)))
    for block in np.unique(places // _BLOCK):
        rows = np.flatnonzero(places // _BLOCK == block)
        nearby = beliefs[max(block * _BLOCK - _BLOCK // 4, 0) : (block + 1) * _BLOCK + _BLOCK // 4]
        context = np.unique([page for page, sure in map(favourite, nearby) if sure > 0.5])
        if len(context):
            others = entity[rows, None] != context
            related = reading.kb.inlinks.relatedness(entity[rows], context) * others
            mean[rows] = related.sum(axis=1) / others.sum(axis=1).clip(min=1)
            best[rows] = related.max(axis=1)
    return {"mean_relatedness": 2 * mean, "best_relatedness": best}
