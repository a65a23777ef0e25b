"""The last sieve: a third-person pronoun takes the first candidate that it agrees with."""

from bisect import bisect_left
from collections.abc import Iterator

from coref.rules.discourse import Discourse, Mention
from coref.rules.hobbs import Treebank
from coref.rules.pleonastic import is_pleonastic
from coref.rules.speech import Voices

_SENTENCES_BACK = {"he": 10, "she": 10, "it": 1, "they": 2}
_NEAREST = 40
"""How many mentions of one sentence are tried, so that time stays linear with no full stops."""
_SALIENCE = {"subject": 0, "object": 1, "possessor": 1, "other": 2}
_FRONTING_WORDS = frozenset(
    """after although as because before despite during for if in on once since though when while
    with""".split()
)


def link_pronouns(discourse: Discourse, voices: Voices, trees: Treebank | None) -> None:
    for mention in discourse.mentions:
        if not mention.pronoun or mention.pronoun.person != 3:
            continue
        if is_pleonastic(discourse.forms, mention.start):
            continue
        search = _Search(discourse, trees, mention, _SENTENCES_BACK[mention.pronoun.family])
        # "He" is neither its own clause's subject nor, in a quotation, the speaker.
        barred = [other.entity for other in (search.binder(), voices.speaker_of(mention)) if other]
        candidates = [
            candidate
            for candidate in search.candidates()
            if candidate.entity is not mention.entity
            and candidate.entity not in barred
            and not is_pleonastic(discourse.forms, candidate.start)
        ]
        if mention.pronoun.family in ("he", "she") and not search.reflexive and not trees:
            # Someone near whose gender is known comes before someone who merely might agree.
            recent = mention.sentence - 1
            candidates.sort(
                key=lambda other: not (other.entity.gender and other.sentence >= recent)
            )
        chosen = next((other for other in candidates if _agrees(mention, other)), None)
        if chosen is None and mention.pronoun.family == "they":
            chosen = next(filter(_takes_singular_they, candidates), None)
        if chosen:
            discourse.merge(chosen, mention)


def _agrees(mention: Mention, candidate: Mention) -> bool:
    assert mention.pronoun
    family, entity_type = mention.pronoun.family, candidate.found.entity_type
    if candidate.pronoun:
        return candidate.pronoun.family == family
    if family == "they":
        return candidate.entity.number == "plural" and entity_type != "time"
    if not candidate.entity.agrees_with(mention.entity):
        return False
    if family == "it":
        return entity_type not in ("person", "time")
    return entity_type in ("person", "animal")


def _takes_singular_they(candidate: Mention) -> bool:
    """A team or a company, or a person whose gender the text has not shown."""
    entity_type = candidate.found.entity_type
    unspecified = entity_type == "person" and candidate.entity.gender is None
    return not candidate.pronoun and (entity_type == "organization" or unspecified)


class _Search:
    """Where one pronoun looks, and in what order."""

    def __init__(
        self, discourse: Discourse, trees: Treebank | None, mention: Mention, reach: int
    ) -> None:
        self.discourse, self.trees, self.mention, self.reach = discourse, trees, mention, reach
        sentence = discourse.by_sentence[mention.sentence]
        index = bisect_left(sentence, mention.start, key=lambda other: other.start)
        self.before = [
            other
            for other in sentence[max(index - _NEAREST, 0) : index]
            if other.found.head < mention.start
            and (other.end <= mention.start or mention.found.role == "possessor")
        ]
        self.after = [
            other for other in sentence[index : index + _NEAREST] if not other.overlaps(mention)
        ]
        self.subjects = [other for other in self.before if other.found.role == "subject"]
        self.reflexive = bool(mention.pronoun and mention.pronoun.reflexive)

    def binder(self) -> Mention | None:
        """The subject that a plain object pronoun cannot refer to: "Bill avoided him"."""
        if self.reflexive or self.mention.found.role != "object" or not self.subjects:
            return None
        return self.subjects[-1]

    def candidates(self) -> Iterator[Mention]:
        if self.reflexive:
            yield from reversed(self.subjects)
        yield from self._own_sentence()
        last = self.mention.sentence - 1
        for sentence in range(last, max(last - self.reach, -1), -1):
            yield from self._earlier_sentence(sentence)
        # Cataphora: "Before she left, Ann ...".
        first_word = self.discourse.forms[self.discourse.words.sentence_starts[last + 1]]
        if first_word in _FRONTING_WORDS:
            yield from [other for other in self.after if other.found.role == "subject"][:1]

    def _own_sentence(self) -> list[Mention]:
        if not self.trees:
            return _by_salience(self.before[::-1])
        by_span = {other.found.span: other for other in self.before + self.after}
        proposed = [by_span[s] for s in self.trees.search_from(self.mention.start) if s in by_span]
        # A possessive, or a mention with other bounds than the parser's, is no node of the tree.
        nodes = set(self.trees.noun_phrases(self.mention.sentence))
        return proposed + _by_salience([m for m in self.before if m.found.span not in nodes])

    def _earlier_sentence(self, sentence: int) -> list[Mention]:
        mentions = _by_salience(self.discourse.by_sentence[sentence][-_NEAREST:])
        if not self.trees:
            return mentions
        ranks = {span: rank for rank, span in enumerate(self.trees.noun_phrases(sentence))}
        return sorted(mentions, key=lambda other: ranks.get(other.found.span, len(ranks)))


def _by_salience(mentions: list[Mention]) -> list[Mention]:
    """Subjects first; modifiers, predicates and appositions last."""
    return sorted(mentions, key=lambda other: _SALIENCE.get(other.found.role, 3))
