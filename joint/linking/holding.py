"""Which name a coreference mention stands for: the one that holds its head word."""

from collections.abc import Sequence

from coref.analysis import Analysis
from coref.clustering import Groups
from coref.mentions import FoundMention
from joint.linking.names import Name

_MARKS = frozenset(",()\"“”'‘’")


def held_names(analysis: Analysis, names: Sequence[Name]) -> list[int | None]:
    """For each mention, the index of its name. "The mayor of Paris" has none."""
    name_at = {at: index for index, name in enumerate(names) for at in range(*name.span)}
    apposed = {name_at.get(m.head) for m in analysis.mentions if m.role == "apposition"}
    forms, held = analysis.words.forms, []
    for mention in analysis.mentions:
        index = name_at.get(mention.head)
        last = next((at for at in range(*mention.span)[::-1] if forms[at] not in _MARKS), -1)
        closing = name_at.get(last)
        if closing is not None and not names[closing].is_topic and mention.kind != "pronoun":
            # One mention covers "the singer Ann Lee", and in OntoNotes "the chief, Ann Lee" too.
            between = forms[mention.head + 1 : names[closing].span[0]]
            beside = closing in apposed or _MARKS.issuperset(between)
            if beside and (index is None or names[index].is_topic):
                index = closing
        fits = index is not None and _stands_for(analysis, mention, names[index])
        held.append(index if fits else None)
    return held


def hosts(analysis: Analysis, held: Sequence[int | None]) -> dict[int, FoundMention]:
    """For each name that has one, the likeliest mention that stands for it."""
    pairs = sorted(zip(analysis.mentions, held, strict=True), key=lambda pair: pair[0].probability)
    return {index: mention for mention, index in pairs if index is not None}


def without_name_parts(analysis: Analysis, names: Sequence[Name], clusters: Groups) -> Groups:
    """No mention ends inside a name, as "Ohio" would in "Ohio State"."""
    name_at = {at: name.span for name in names if not name.is_topic for at in range(*name.span)}

    def is_part(mention: FoundMention) -> bool:
        (start, end), (first, last) = mention.span, name_at.get(mention.head, mention.span)
        return first <= start and end < last

    return [[i for i in cluster if not is_part(analysis.mentions[i])] for cluster in clusters]


def _stands_for(analysis: Analysis, mention: FoundMention, name: Name) -> bool:
    (start, end), (first, last) = mention.span, name.span
    # "England" in "Bank of England" is not the bank. One word may be missing: "The", or a title.
    if start > first + 1 or end < last:
        return False
    before, after = analysis.tags[start:first], analysis.tags[last:end]
    adjoining = "CC" in before[-2:] + after[:1]
    return not (adjoining or ("CC" in after and mention.number == "plural"))
