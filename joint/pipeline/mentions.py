"""A text's mentions and names, and which name each mention stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coref.analysis import Analysis, Groups
from coref.mentions import FoundMention
from el.auto.names import Name
from el.context.descriptions import noun_categories

_MARKS = frozenset(",()\"“”'‘’")
_NAMED_WITH_OF = frozenset("borough city hamlet island province state town village".split())
_PICKING_ONE = frozenset("capital chief first main only principal second".split())


@dataclass(frozen=True)
class Mentions:
    analysis: Analysis
    names: list[Name]
    name_of: list[int | None]
    """For each of `analysis.mentions`, the index of its name. "The mayor of Paris" has none."""

    @classmethod
    def of(cls, analysis: Analysis, names: Sequence[Name]) -> "Mentions":
        """Each name gets its tag, and the type of the likeliest mention that stands for it."""
        name_of = _names_of_mentions(analysis, names)
        pairs = sorted(zip(analysis.mentions, name_of, strict=True), key=lambda p: p[0].probability)
        types = {index: mention.entity_type for mention, index in pairs}
        described = [
            replace(name, tag=analysis.tags[name.span[1] - 1], entity_type=types.get(index))
            for index, name in enumerate(names)
        ]
        return cls(analysis, described, name_of)

    def proper_name_of(self, mention: int) -> int | None:
        """As `name_of`, but None for a concept."""
        name = self.name_of[mention]
        return None if name is None or self.names[name].is_concept else name

    def description(self, mention: int) -> str:
        """A nominal's last words up to its head, "French carmaker"; "" for other mentions."""
        found, analysis = self.analysis.mentions[mention], self.analysis
        if found.kind == "pronoun" or self.proper_name_of(mention) is not None:
            return ""
        places = range(max(found.span[0], found.head - 3), found.head + 1)
        kept = (at for at in places if analysis.tags[at] not in ("DT", "PRP$", "POS"))
        return " ".join(analysis.words.forms[at].lower() for at in kept)

    def without_name_parts(self, groups: Groups) -> Groups:
        """The groups, less the mentions that end inside a name, as "Ohio" in "Ohio State".

        A name's end, as "Ohio" in "Bank of Ohio", stays if its group has it in the open too.
        """
        found, proper = self.analysis.mentions, [n for n in self.names if not n.is_concept]
        name_at = {at: name.span for name in proper for at in range(*name.span)}

        def whole_mentions(group: list[int]) -> list[int]:
            around = {i: name_at.get(found[i].head, found[i].span) for i in group}
            parts = {i for i in group if around[i][0] <= found[i].span[0]}
            starts = {i for i in parts if found[i].span[1] < around[i][1]}
            ends = {i for i in parts - starts if found[i].span[0] > around[i][0] + 1}
            whole = {around[i] for i in group if i not in starts and i not in ends}
            lost = starts | {i for i in ends if not whole or around[i] in whole}
            return [i for i in group if i not in lost]

        return list(map(whole_mentions, groups))


def _names_of_mentions(analysis: Analysis, names: Sequence[Name]) -> list[int | None]:
    """A mention stands for the name that holds its head word, or is in apposition to it."""
    name_at = {at: index for index, name in enumerate(names) for at in range(*name.span)}
    proper_at = {at: index for at, index in name_at.items() if not names[index].is_concept}
    apposed = {name_at.get(m.head) for m in analysis.mentions if m.role == "apposition"}
    forms, name_of = analysis.words.forms, []
    for mention in analysis.mentions:
        index = name_at.get(mention.head)
        last = next((at for at in range(*mention.span)[::-1] if forms[at] not in _MARKS), -1)
        closing = proper_at.get(last)
        if (holder := _title_holder(analysis, mention, names, proper_at)) is not None:
            index = holder
        elif closing is not None and mention.kind != "pronoun" and mention.head not in proper_at:
            # One mention covers "the singer Ann Lee", and in OntoNotes "the chief, Ann Lee" too.
            between = forms[mention.head + 1 : names[closing].span[0]]
            names_place = between == ["of"] and _is_kind_of_place(analysis, mention)
            if closing in apposed or _MARKS.issuperset(between) or names_place:
                index = closing
        fits = index is not None and _stands_for(analysis, mention, names[index])
        name_of.append(index if fits else None)
    return name_of


def _title_holder(
    analysis: Analysis, mention: FoundMention, names: Sequence[Name], proper_at: dict[int, int]
) -> int | None:
    """The name after a title that heads the mention: "French President Emmanuel Macron"."""
    if mention.entity_type != "person" or mention.kind == "pronoun":
        return None
    forms, title = analysis.words.forms, proper_at.get(mention.head)
    start, end = (mention.head, mention.head + 1) if title is None else names[title].span
    is_title = any("person" in noun_categories(form.lower()) for form in forms[start:end])
    is_described = analysis.tags[mention.span[0]] == "DT"
    end += is_described and forms[end : end + 1] == [","]
    holder = proper_at.get(end) if end < mention.span[1] else None
    if holder is None or (title is not None and not is_title):
        return None
    # In "the man Ann Lee met", the name is the subject of a clause.
    after = analysis.tags[names[holder].span[1] : mention.span[1]]
    return None if after and after[0].startswith(("VB", "MD")) else holder


def _is_kind_of_place(analysis: Analysis, mention: FoundMention) -> bool:
    """True of "the small town of Ely", which is Ely, and not of "the largest town of Kent"."""
    forms, (start, _), head = analysis.words.forms, mention.span, mention.head
    picks_one = "JJS" in analysis.tags[start:head] or forms[head - 1] in _PICKING_ONE
    is_place = mention.entity_type == "place" and forms[head] in _NAMED_WITH_OF
    return is_place and forms[start].lower() == "the" and not picks_one


def _stands_for(analysis: Analysis, mention: FoundMention, name: Name) -> bool:
    (start, end), (first, last) = mention.span, name.span
    # "England" in "Bank of England" is not the bank. One word may be missing: "The", or a title.
    if start > first + 1 or end < last:
        return False
    before, after = analysis.tags[start:first], analysis.tags[last:end]
    adjoining = "CC" in before[-2:] + after[:1]
    return not (adjoining or ("CC" in after and mention.number == "plural"))
