"""All the constraints on one text's mentions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from coref.analysis import LIKELY, Analysis
from coref.constraints.binding import disjoint_pairs
from coref.constraints.short_forms import long_forms
from coref.constraints.traits import Traits, clash, traits_of
from coref.split_antecedents import conjuncts
from textcore.text.spans import WordSpan


@dataclass
class Profile:
    """All that constrains one cluster."""

    mentions: set[int] = field(default_factory=set)
    disjoint: set[int] = field(default_factory=set)
    """The mentions that cannot be in it."""
    traits: Traits = field(default_factory=dict)

    def rules_out(self, other: "Profile") -> bool:
        """Whether the language rules out that the two clusters are one."""
        return not self.disjoint.isdisjoint(other.mentions) or clash(self.traits, other.traits)

    def absorb(self, other: "Profile") -> None:
        self.mentions |= other.mentions
        self.disjoint |= other.disjoint
        self.traits |= other.traits


class Constraints:
    """Mentions are indices into `Analysis.mentions`."""

    def __init__(self, analysis: Analysis) -> None:
        self.traits = [traits_of(analysis, mention) for mention in analysis.mentions]
        for index in range(len(analysis.mentions)):
            if _is_list(analysis, index):
                self.traits[index] = {"list": True}
        self.long_forms = long_forms(analysis)
        self.disjoint: dict[int, set[int]] = defaultdict(set)
        for earlier, later in disjoint_pairs(analysis):
            self.disjoint[earlier].add(later)
            self.disjoint[later].add(earlier)

    def profile(self, cluster: Iterable[int]) -> Profile:
        profile = Profile()
        for index in cluster:
            profile.absorb(Profile({index}, self.disjoint.get(index, set()), self.traits[index]))
        return profile


def _is_list(analysis: Analysis, index: int) -> bool:
    """True of "Peru and Chile", and not of the one name "Bosnia and Herzegovina"."""
    if not (parts := conjuncts(analysis, index)):
        return False
    start, end = analysis.mentions[parts[0]].span[0], analysis.mentions[index].span[1]
    return all(analysis.names.get(WordSpan((at, end)), 0) < LIKELY for at in (start, start + 1))
