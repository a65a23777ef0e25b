"""From antecedent scores to clusters, in the ways that the classic systems did it."""

from itertools import pairwise

import numpy as np

from coref.analysis import Analysis, Groups
from coref.appositions import apposed_names
from coref.constraints.rules import Constraints
from coref.constraints.traits import Traits, clash
from coref.pronouns import Pronoun
from coref.voices import Voice, find_utterances

_NEGLIGIBLE, _GREATEST = -8.0, 60.0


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
    """The mentions so far of one thing, and all the traits that they have shown."""

    def __init__(self) -> None:
        self.members: list[int] = []
        self.heads: set[int] = set()
        self.traits: Traits = {}

    def admits(self, head: int, traits: Traits) -> bool:
        # Two spans around one head word are two guesses at one mention.
        return head not in self.heads and not clash(self.traits, traits)


def _pronoun_traits(pronoun: Pronoun | None, voice: Voice) -> Traits:
    traits: Traits = {}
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


def _weighted_antecedents(analysis: Analysis) -> list[list[tuple[int, float]]]:
    """For each mention, its antecedents with their odds against having none."""
    worthwhile = analysis.scores > _NEGLIGIBLE
    weights = np.exp(np.minimum(analysis.scores[worthwhile], _GREATEST)).tolist()
    options = list(zip(analysis.antecedents[worthwhile].tolist(), weights, strict=True))
    bounds = [0, *worthwhile.sum(axis=1).cumsum().tolist()]
    return [options[start:end] for start, end in pairwise(bounds)]


def _join_entities(analysis: Analysis) -> Groups:
    """A mention joins the entity whose mentions together hold most of its probability.

    It passes over any entity that the language rules out.
    """
    mentions, utterances = analysis.mentions, analysis.once(find_utterances)
    constraints, options = analysis.once(Constraints), _weighted_antecedents(analysis)
    for short, long in constraints.long_forms.items():
        options[short].append((long, np.inf))
    apposed = analysis.once(apposed_names)
    entities: list[_Entity] = []
    entity_of: dict[int, _Entity] = {}

    def entity_so_far(index: int) -> _Entity | None:
        """For a name that is still to come, the entity of the name that it will repeat."""
        if index in entity_of:
            return entity_of[index]
        names = [(odds, at) for at, odds in options[index] if mentions[at].kind == "name"]
        odds, repeated = max(names, default=(0, -1))
        return entity_of.get(repeated) if odds > 1 else None

    for index, mention in enumerate(mentions):
        if index in utterances.quoted_selves:
            continue
        mass: dict[_Entity, float] = {}
        for antecedent, odds in options[index]:
            # A name says who it is far better than the "I" of a quotation before it can.
            if mention.kind != "name":
                antecedent = utterances.quoted_selves.get(antecedent, antecedent)
            if known := entity_of.get(antecedent):
                mass[known] = mass.get(known, 0) + odds
        pronoun = utterances.pronouns[index]
        traits = constraints.traits[index] | _pronoun_traits(pronoun, utterances.voices[index])
        barred = list(map(entity_so_far, constraints.disjoint.get(index, ())))
        fitting = [
            each
            for each in mass
            if mass[each] > 1 and each not in barred and each.admits(mention.head, traits)
        ]
        if fitting:
            entity = max(fitting, key=mass.__getitem__)
            # What takes up "the coach" of "Diaz, the coach" takes up Diaz.
            named = entity_of.get(apposed.get(entity.members[0], -1))
            is_free = named not in barred and len(entity.members) == 1
            if named and is_free and named.admits(mention.head, traits):
                entity = named
        else:
            entities.append(entity := _Entity())
        entity.members.append(index)
        entity.heads.add(mention.head)
        entity.traits |= traits
        entity_of[index] = entity
    for index, speaker in utterances.quoted_selves.items():
        entity_of[speaker].members.append(index)
    return [sorted(entity.members) for entity in entities]
