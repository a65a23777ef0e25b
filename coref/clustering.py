"""From antecedent scores to clusters, in the ways that the classic systems did it."""

import numpy as np

from coref.analysis import Analysis
from coref.pronouns import Pronoun
from coref.voices import Voice, find_utterances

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
    """It takes gender and number from its pronouns, and refuses a pronoun that differs."""

    def __init__(self) -> None:
        self.members: list[int] = []
        self.heads: set[int] = set()
        self.traits: dict[str | Voice, str | int] = {}

    def admits(self, head: int, traits: dict[str | Voice, str | int]) -> bool:
        # Two spans around one head word are two guesses at one mention.
        fits = all(self.traits.get(name, value) == value for name, value in traits.items())
        return fits and head not in self.heads


def _traits(pronoun: Pronoun | None, voice: Voice) -> dict[str | Voice, str | int]:
    traits: dict[str | Voice, str | int] = {}
    if pronoun and pronoun.gender:
        traits["gender"] = pronoun.gender
    if pronoun and pronoun.family in ("i", "he", "she"):
        # No voice calls one person both "I" and "she".
        traits[voice] = pronoun.person
    speaker, quotation = voice
    if pronoun and pronoun.family == "i" and speaker and not quotation:
        traits["speaker"] = speaker
    if pronoun and pronoun.family in ("i", "he", "she", "we"):
        # "It" and "they" are left free: a firm is both, and "we" to its own staff.
        traits["number"] = pronoun.number or ""
    return traits


def _join_entities(analysis: Analysis) -> Groups:
    """A mention joins the entity whose mentions together hold most of its probability."""
    utterances = find_utterances(analysis)
    entities: list[_Entity] = []
    entity_of: dict[int, _Entity] = {}
    worthwhile = analysis.scores > _NEGLIGIBLE
    weights = np.exp(np.minimum(analysis.scores[worthwhile], 60)).tolist()
    options = list(zip(analysis.antecedents[worthwhile].tolist(), weights, strict=True))
    bounds = [0, *worthwhile.sum(axis=1).cumsum().tolist()]
    for index, mention in enumerate(analysis.mentions):
        if index in utterances.quoted_selves:
            continue
        mass: dict[_Entity, float] = {}
        for antecedent, weight in options[bounds[index] : bounds[index + 1]]:
            # A name says who it is far better than the "I" of a quotation before it can.
            if mention.kind != "name":
                antecedent = utterances.quoted_selves.get(antecedent, antecedent)
            if known := entity_of.get(antecedent):
                mass[known] = mass.get(known, 0) + weight
        traits = _traits(utterances.pronouns[index], utterances.voices[index])
        fitting = [each for each in mass if mass[each] > 1 and each.admits(mention.head, traits)]
        if fitting:
            entity = max(fitting, key=mass.__getitem__)
        else:
            entities.append(entity := _Entity())
        entity.members.append(index)
        entity.heads.add(mention.head)
        entity.traits |= traits
        entity_of[index] = entity
    for index, speaker in utterances.quoted_selves.items():
        entity_of[speaker].members.append(index)
    return [sorted(entity.members) for entity in entities]
