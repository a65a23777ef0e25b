"""Which name a coreference mention stands for: the one that holds its head word."""

from collections.abc import Sequence

from coref.analysis import Analysis
from coref.mentions import FoundMention
from joint.linking.names import Name


def held_names(analysis: Analysis, names: Sequence[Name]) -> list[int | None]:
    """For each mention, the index of its name. "The mayor of Paris" has none."""
    name_at = {at: index for index, name in enumerate(names) for at in range(*name.span)}
    held = [name_at.get(mention.head) for mention in analysis.mentions]
    apposed = {
        mention.span[1]: index
        for mention, index in zip(analysis.mentions, held, strict=True)
        if index is not None and mention.role == "apposition" and not names[index].is_topic
    }
    for place, mention in enumerate(analysis.mentions):
        index = held[place]
        if index is None or names[index].is_topic:
            # OntoNotes makes one mention of "the bank's chief, Ann Lee".
            end = mention.span[1] - (analysis.words.forms[mention.span[1] - 1] in ",)")
            if end in apposed and names[apposed[end]].span[0] > mention.head:
                index = apposed[end]
        if index is not None and not _stands_for(analysis, mention, names[index]):
            index = None
        held[place] = index
    return held


def hosts(analysis: Analysis, held: Sequence[int | None]) -> dict[int, FoundMention]:
    """For each name that has one, the likeliest mention that stands for it."""
    pairs = sorted(zip(analysis.mentions, held, strict=True), key=lambda pair: pair[0].probability)
    return {index: mention for mention, index in pairs if index is not None}


def _stands_for(analysis: Analysis, mention: FoundMention, name: Name) -> bool:
    start, end = mention.span
    # "England" inside "the Bank of England" is a mention, but not of the bank.
    if start > name.span[0] + (analysis.tags[name.span[0]] == "DT") or end < name.span[1]:
        return False
    coordinated = "CC" in analysis.tags[name.span[1] : end] and mention.number != "singular"
    return not coordinated
