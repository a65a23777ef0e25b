"""How surely each mention has the referent that its entity's name has."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from coref.structure import Attachment
from joint.pipeline.mentions import Mentions
from joint.pipeline.reclustering.step import Grouping


def with_carried_doubt(mentions: Mentions, grouping: Grouping) -> Grouping:
    """A pronoun that follows another owes its place to it, though both are joined to the name."""
    found, attachments = mentions.analysis.mentions, dict(grouping.attachments)
    for group in grouping.groups:
        for before, index in pairwise(group):
            earlier, own = attachments.get(before), attachments.get(index)
            are_pronouns = found[before].kind == found[index].kind == "pronoun"
            if are_pronouns and earlier and own and own.anchor == earlier.anchor:
                attachments[index] = Attachment(own.anchor, own.probability * earlier.probability)
    return replace(grouping, attachments=attachments)


def rate_mentions(
    mentions: Mentions, group: list[int], attachments: dict[int, Attachment], sure: dict[int, float]
) -> dict[int, float]:
    """The product of the probabilities on a mention's way to a name, or to one that is `sure`.

    A name is as sure as its own attachment. Without any, the first description stands for one.
    """
    names = [index for index in group if mentions.name(index)]
    described = [index for index in group if mentions.analysis.mentions[index].kind != "pronoun"]
    rated = {i: attachments[i].probability if i in attachments else 1.0 for i in names[1:]}
    rated |= sure | dict.fromkeys(names[:1] or ([] if sure else described[:1] or group[:1]), 1.0)
    neighbours = defaultdict(list)
    for index in group:
        if attachment := attachments.get(index):
            neighbours[index].append(attachment)
            neighbours[attachment.anchor].append(Attachment(index, attachment.probability))
    waiting = list(rated)
    for index in waiting:
        for other, probability in neighbours[index]:
            if other not in rated:
                rated[other] = rated[index] * probability
                waiting.append(other)
    return rated


def nearer_wordings(
    mentions: Mentions, group: list[int], attachments: dict[int, Attachment]
) -> Iterator[tuple[int, Attachment]]:
    """Each pronoun with the name or description that it leads to, and how surely."""
    found, reached = mentions.analysis.mentions, dict[int, Attachment]()
    for index in group:
        if found[index].kind == "pronoun" and (own := attachments.get(index)):
            is_worded = found[own.anchor].kind != "pronoun"
            if end := Attachment(own.anchor, 1.0) if is_worded else reached.get(own.anchor):
                reached[index] = Attachment(end.anchor, end.probability * own.probability)
                yield index, reached[index]
