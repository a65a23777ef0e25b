"""From antecedent scores to clusters, in the ways that the classic systems did it."""

import numpy as np

from coref.analysis import Analysis
from coref.mentions import FoundMention
from coref.pronouns import pronoun_of

Groups = list[list[int]]
"""Indices into `Analysis.mentions`. Every mention is in one group, if only by itself."""

_NEGLIGIBLE = -8.0


def group_mentions(analysis: Analysis, method: str) -> Groups:
    if method == "entity":
        return _join_entities(analysis)
    logits = analysis.scores if method == "ranking" else analysis.pair_logits
    accepted = logits > 0
    preference = analysis.antecedents if method == "closest-first" else logits
    best = np.where(accepted, preference, -np.inf).argmax(axis=1)
    group_of: list[int] = []
    for index, column in enumerate(best):
        linked = accepted[index, column]
        group_of.append(group_of[analysis.antecedents[index, column]] if linked else index)
    groups: dict[int, list[int]] = {}
    for index, group in enumerate(group_of):
        groups.setdefault(group, []).append(index)
    return list(groups.values())


class _Entity:
    def __init__(self) -> None:
        self.members: list[int] = []
        self.heads: set[int] = set()
        self.gender: str | None = None
        self.number: str | None = None

    def admits(self, mention: FoundMention, gender: str | None, number: str | None) -> bool:
        clash = (gender and self.gender and gender != self.gender) or (
            number and self.number and number != self.number
        )
        # Two spans around one head word are two guesses at one mention.
        return not clash and mention.head not in self.heads


def _join_entities(analysis: Analysis) -> Groups:
    """A mention joins the entity whose mentions together hold most of its probability.

    An entity takes gender and number from its pronouns, and refuses a pronoun that differs.
    """
    entities: list[_Entity] = []
    entity_of: list[_Entity] = []
    weights = np.exp(np.minimum(analysis.scores, 60))
    for index, mention in enumerate(analysis.mentions):
        start, end = mention.span
        pronoun = pronoun_of(analysis.words.forms[start]) if end - start == 1 else None
        gender, number = (pronoun.gender, pronoun.number) if pronoun else (None, None)
        if pronoun and pronoun.person != 3:
            # A firm is "it" to a reporter and "we" to its own staff.
            number = None
        mass: dict[_Entity, float] = {}
        for column in np.flatnonzero(analysis.scores[index] > _NEGLIGIBLE):
            entity = entity_of[analysis.antecedents[index, column]]
            mass[entity] = mass.get(entity, 0) + weights[index, column]
        fitting = [e for e in mass if mass[e] > 1 and e.admits(mention, gender, number)]
        if fitting:
            entity = max(fitting, key=mass.__getitem__)
        else:
            entities.append(entity := _Entity())
        entity.members.append(index)
        entity.heads.add(mention.head)
        entity.gender, entity.number = entity.gender or gender, entity.number or number
        entity_of.append(entity)
    return [entity.members for entity in entities]
