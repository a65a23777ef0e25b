"""What the language itself says of a text's mentions: which must be one thing, and which cannot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coref.analysis import LIKELY, Analysis
from coref.constraints.binding import disjoint_pairs, nested_pairs
from coref.constraints.other_names import other_names
from coref.constraints.pointers import contrasted_pairs, former_and_latter
from coref.constraints.traits import Traits, absorb, clash, pronoun_traits, traits_of
from coref.pronouns import Pronoun, pronoun_of
from coref.quotation_tags import Quotation, is_one_person, tagged_quotations
from coref.split_antecedents import conjuncts
from textcore.text.spans import WordSpan


class Attachment(NamedTuple):
    """How a mention came into its entity, or must come."""

    anchor: int
    """The mention that it is most surely joined to."""
    probability: float = 1.0


@dataclass(frozen=True)
class Structure:
    """Mentions are indices into `Analysis.mentions`."""

    traits: list[Traits]
    """Two mentions whose traits clash are of two things."""
    disjoint: dict[int, set[int]]
    ties: dict[int, Attachment]
    """A mention joins this other one, earlier or later, whatever the scores and traits say."""
    quotations: list[Quotation]

    def allows(self, group: Sequence[int], other: Sequence[int]) -> bool:
        """Whether two groups of mentions may be one thing."""
        ours: Traits = {}
        theirs: Traits = {}
        for traits, own in ((ours, group), (theirs, other)):
            for index in own:
                absorb(traits, self.traits[index])
        barred = {each for index in other for each in self.disjoint.get(index, ())}
        return barred.isdisjoint(group) and not clash(ours, theirs)

    def with_quotations(self, analysis: Analysis, quotations: list[Quotation]) -> "Structure":
        """With these in place of its own, and each quoted "I" tied to its speaker."""
        earlier = dict(_quoted_selves(analysis, self.quotations))
        ties = {index: tie for index, tie in self.ties.items() if index not in earlier}
        ties.update(_quoted_selves(analysis, quotations))
        return replace(self, ties=ties, quotations=quotations)


def find_structure(analysis: Analysis) -> Structure:
    quotations = tagged_quotations(analysis.words, analysis.mentions)
    quote_at = {at: n for n, each in enumerate(quotations, 1) for at in range(*each.span)}
    traits = []
    for index, mention in enumerate(analysis.mentions):
        speaker = analysis.speakers[mention.head] if analysis.speakers else None
        if pronoun := pronoun_in(analysis, index):
            traits.append(pronoun_traits(pronoun, (speaker, quote_at.get(mention.head, 0))))
        else:
            traits.append(
                {"list": True} if is_list(analysis, index) else traits_of(analysis, mention)
            )
    ties = {
        index: Attachment(other)
        for index, other in (*other_names(analysis), *former_and_latter(analysis))
    }
    disjoint = defaultdict(set)
    for find_pairs in (disjoint_pairs, nested_pairs, contrasted_pairs):
        for earlier, later in find_pairs(analysis):
            disjoint[earlier].add(later)
            disjoint[later].add(earlier)
    return Structure(traits, disjoint, ties, []).with_quotations(analysis, quotations)


def pronoun_in(analysis: Analysis, index: int) -> Pronoun | None:
    """None too for the "I" of "Elizabeth I", and the "mine" of "a gold mine"."""
    start, end = analysis.mentions[index].span
    is_alone = end == start + 1 and analysis.mentions[index].kind == "pronoun"
    return pronoun_of(analysis.words.forms[start]) if is_alone else None


def own_pronouns(analysis: Analysis, quotation: Quotation, family: str) -> Iterator[int]:
    """The quotation's "I"s or "you"s, up to any quotation inside it."""
    words, (start, end) = analysis.words, quotation.span
    marks = (at for at in range(start + 1, end) if words.forms[at] in "'‘“\"")
    inner = next((at for at in marks if words.text[words.offsets[at][0] - 1].isspace()), end)
    for index in analysis.starting_in(WordSpan((start, inner))):
        if (pronoun := pronoun_in(analysis, index)) and pronoun.family == family:
            yield index


def is_list(analysis: Analysis, index: int) -> bool:
    """True of "Peru and Chile", and not of the one name "Bosnia and Herzegovina"."""
    if not (parts := conjuncts(analysis, index)):
        return False
    start, end = analysis.mentions[parts[0]].span[0], analysis.mentions[index].span[1]
    return all(analysis.names.get(WordSpan((at, end)), 0) < LIKELY for at in (start, start + 1))


def _quoted_selves(
    analysis: Analysis, quotations: Iterable[Quotation]
) -> Iterator[tuple[int, Attachment]]:
    for each in quotations:
        if each.speaker is not None and is_one_person(
            analysis.words, analysis.mentions[each.speaker]
        ):
            for index in own_pronouns(analysis, each, "i"):
                yield index, Attachment(each.speaker, each.confidence)
