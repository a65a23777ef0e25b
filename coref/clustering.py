"""From antecedent scores to clusters, in the ways that the classic systems did it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from coref.analysis import Analysis, Groups
from coref.appositions import apposed_names
from coref.constraints.other_names import spelt_out
from coref.constraints.traits import Traits, absorb, clash
from coref.structure import Attachment, Structure, find_structure

Options = list[list[tuple[int, float]]]
"""For each mention, earlier ones with their odds against having no antecedent."""

NEGLIGIBLE, _GREATEST = -5.0, 60.0
"""Log odds."""


def group_mentions(analysis: Analysis, method: str, structure: Structure | None = None) -> Groups:
    if method == "entity":
        options = weighted_antecedents(analysis)
        for short, long in spelt_out(analysis):
            options[short].append((long, np.exp(_GREATEST)))
        for later, (earlier, odds) in _through_appositions(analysis, options):
            options[later].append((earlier, odds))
        return join_entities(analysis, options, structure or find_structure(analysis))[0]
    logits = analysis.scores if method == "ranking" else analysis.pair_logits
    accepted = logits > 0
    preference = analysis.antecedents if method == "closest-first" else logits
    best = np.where(accepted, preference, -np.inf).argmax(axis=1)
    group_of: list[int] = []
    for index, column in enumerate(best):
        linked = accepted[index, column]
        group_of.append(group_of[analysis.antecedents[index, column]] if linked else index)
    return groups_of(group_of)


def groups_of(labels: Iterable[object]) -> Groups:
    """The positions that share each label."""
    groups: dict[object, list[int]] = {}
    for index, label in enumerate(labels):
        groups.setdefault(label, []).append(index)
    return list(groups.values())


def weighted_antecedents(analysis: Analysis) -> Options:
    worthwhile = analysis.scores > NEGLIGIBLE
    weights = np.exp(np.minimum(analysis.scores[worthwhile], _GREATEST), dtype=float).tolist()
    options = list(zip(analysis.antecedents[worthwhile].tolist(), weights, strict=True))
    bounds = [0, *worthwhile.sum(axis=1).cumsum().tolist()]
    return [options[start:end] for start, end in pairwise(bounds)]


def _through_appositions(
    analysis: Analysis, options: Options
) -> list[tuple[int, tuple[int, float]]]:
    """What takes up "the coach" of "Diaz, the coach" takes up Diaz, and a little more surely."""
    apposed = apposed_names(analysis)
    return [
        (later, (apposed[earlier], 1.01 * odds))
        for later, own in enumerate(options if apposed else [])
        for earlier, odds in own
        if apposed.get(earlier, later) < later
    ]


class _Entity:
    """The mentions so far of one thing, and all the traits that they have shown."""

    def __init__(self) -> None:
        self.heads: set[int] = set()
        self.traits: Traits = {}


def join_entities(
    analysis: Analysis, options: Options, structure: Structure
) -> tuple[Groups, dict[int, Attachment]]:
    """A mention joins the entity whose mentions together hold most of its probability.

    It passes over any entity that the language rules out, and follows any tie that it has.
    """
    mentions, ties = analysis.mentions, structure.ties
    entity_of: dict[int, _Entity] = {}
    attachments: dict[int, Attachment] = {}

    def entity_so_far(index: int) -> _Entity | None:
        """For a name that is still to come, the entity of the name that it will repeat."""
        if index in entity_of:
            return entity_of[index]
        names = [(odds, at) for at, odds in options[index] if mentions[at].kind == "name"]
        odds, repeated = max(names, default=(0, -1))
        return entity_of.get(repeated) if odds > 1 else None

    def best_attachment(index: int) -> Attachment | None:
        if sum(odds for _, odds in options[index]) <= 1:
            return None
        mention, by_entity = mentions[index], dict[_Entity, list[tuple[float, int]]]()
        for antecedent, odds in options[index]:
            # A name says who it is far better than the "I" of a quotation before it can.
            if antecedent not in entity_of and antecedent in ties and mention.kind != "name":
                antecedent = ties[antecedent].anchor
            if known := entity_of.get(antecedent):
                by_entity.setdefault(known, []).append((odds, antecedent))
        barred = list(map(entity_so_far, structure.disjoint.get(index, ()))) if by_entity else []
        mass = {
            entity: sum(odds for odds, _ in own)
            for entity, own in by_entity.items()
            # Two spans around one head word are two guesses at one mention.
            if entity not in barred and mention.head not in entity.heads
        }
        for entity in sorted(mass, key=mass.__getitem__, reverse=True):
            if mass[entity] <= 1:
                break
            if not clash(entity.traits, structure.traits[index]):
                chance = mass[entity] / (1 + sum(mass.values()))
                return Attachment(max(by_entity[entity])[1], chance)
        return None

    for index in _ties_last(len(mentions), structure):
        tie = ties.get(index)
        is_tied = tie and tie.anchor in entity_of
        if tie and is_tied and mentions[index].head not in entity_of[tie.anchor].heads:
            attachments[index] = tie
        elif attachment := best_attachment(index):
            attachments[index] = attachment
        entity = entity_of[attachments[index].anchor] if index in attachments else _Entity()
        entity.heads.add(mentions[index].head)
        absorb(entity.traits, structure.traits[index])
        entity_of[index] = entity
    return groups_of(entity_of[index] for index in range(len(mentions))), attachments


def _ties_last(count: int, structure: Structure) -> Sequence[int]:
    """Text order, but an "I" waits for the speaker who is named after the quotation."""
    ties = structure.ties
    return sorted(range(count), key=lambda i: max(i, ties[i].anchor + 0.5) if i in ties else i)
