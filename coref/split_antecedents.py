"""The members of a plural mention: Ann and Bo, for "they" after "Ann met Bo" or "Ann and Bo"."""

from bisect import bisect_left
from collections.abc import Iterator

from coref.analysis import LIKELY, Analysis, Groups
from coref.mentions import FoundMention
from coref.pronouns import pronoun_of

Members = dict[int, list[int]]
"""From a plural mention to one mention of each member. All index `Analysis.mentions`."""

_SENTENCES_BACK = 2
_WORDS_BACK = 80
_WORDS_FOR_TWO = frozenset("two both pair couple duo".split())
_AGENTS = ("person", "organization")


def split_antecedents(analysis: Analysis, groups: Groups) -> Members:
    """For "they" or "the two" with no single antecedent, the two entities just before it."""
    first_of = {index: min(group) for group in groups for index in group}
    found = {}
    for index, mention in enumerate(analysis.mentions):
        if first_of.get(index, index) == index and (types := _types_of_members(analysis, mention)):
            pairs = (_last_two(analysis, index, each, first_of) for each in types)
            if pair := next(filter(None, pairs), None):
                found[index] = pair
    return found


def conjuncts(analysis: Analysis, index: int) -> list[int]:
    """The mentions that "and" joins in this one; none if it is no such list."""
    mentions, forms = analysis.mentions, analysis.words.forms
    (cursor, end), parts = mentions[index].span, []
    if mentions[index].number == "singular" or "and" not in forms[cursor:end]:
        return []
    cursor += forms[cursor].lower() == "both"
    for inner in range(index + 1, bisect_left(mentions, end, key=lambda each: each.span[0])):
        start, stop = mentions[inner].span
        if start == cursor and stop <= end and mentions[inner].probability >= LIKELY:
            parts.append(inner)
            cursor = next((at for at in range(stop, end) if forms[at] not in (",", "and")), end)
    is_list = cursor == end and len(parts) > 1 and forms[mentions[parts[-1]].span[0] - 1] == "and"
    return parts if is_list else []


def _types_of_members(analysis: Analysis, mention: FoundMention) -> tuple[str, ...]:
    """The entity types that its members may have; none if it cannot stand for two things."""
    forms = [form.lower() for form in analysis.words.forms[slice(*mention.span)]]
    if mention.probability < LIKELY:
        return ()
    if len(forms) == 1 and (pronoun := pronoun_of(forms[0])):
        return _AGENTS if pronoun.family == "they" else ()
    is_definite = forms[0] in ("the", "these", "both")
    if is_definite and len(forms) <= 3 and not _WORDS_FOR_TWO.isdisjoint(forms):
        return (mention.entity_type,)
    return ()


def _last_two(analysis: Analysis, index: int, kind: str, first_of: dict[int, int]) -> list[int]:
    """A mention of each, if the nearest sentences that hold two such entities hold no third."""
    words, mentions = analysis.words, analysis.mentions
    entities: dict[int, int] = {}
    sentence = words.sentence_of(mentions[index].head)
    for earlier in _mentions_before(analysis, index):
        mention = mentions[earlier]
        if words.sentence_of(mention.head) < sentence and len(entities) > 1:
            break
        sentence = words.sentence_of(mention.head)
        pronoun = pronoun_of(words.forms[mention.head])
        if mention.entity_type == kind and not (pronoun and pronoun.person < 3):
            if mention.number == "plural":
                return []
            if mention.role in ("subject", "object", "other"):
                entities.setdefault(first_of.get(earlier, earlier), earlier)
    heads = {mentions[each].head: each for each in entities.values()}
    return sorted(heads.values()) if len(heads) == 2 else []


def _mentions_before(analysis: Analysis, index: int) -> Iterator[int]:
    """The likely mentions within reach, the nearest first."""
    words, start = analysis.words, analysis.mentions[index].span[0]
    opening = words.sentence_starts[max(words.sentence_of(start) - _SENTENCES_BACK, 0)]
    for earlier in reversed(range(index)):
        mention = analysis.mentions[earlier]
        if mention.span[0] < max(opening, start - _WORDS_BACK):
            return
        if mention.probability >= LIKELY and mention.span[1] <= start:
            yield earlier
