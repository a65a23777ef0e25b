"""Chooses the mentions to replace, and a name for each."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coref.pronouns import Pronoun, pronoun_of
from joint.entities import Entity, Mention
from joint.resolved.grammar import is_either_gender, is_empty_it, is_possessive, is_tag_question
from joint.resolved.names import Name, Namer
from joint.resolved.options import Options
from joint.resolved.prose import Context
from textcore.text.spans import SpanSet, WordSpan

_DEFINITE = ("the", "this", "that", "these", "those")
_COPULAS = frozenset(
    "am 'm is 's was are were be been being become became becomes as remains".split()
)
_LONGEST_REPLACED = 6


@dataclass(frozen=True)
class Choice:
    mention: Mention
    span: WordSpan
    name: Name
    pronoun: Pronoun | None
    is_possessive: bool


def choose(entities: Sequence[Entity], context: Context, options: Options) -> list[Choice]:
    """In text order, and none inside another."""
    fixed = SpanSet(context.layout.headings)
    paragraphs = [start for start, _ in context.layout.paragraphs()]
    choices = [
        choice
        for entity in entities
        for choice in _EntityChooser(entity, context, options).choices(paragraphs)
        if not fixed.overlaps(choice.mention.span)
    ]
    kept: list[Choice] = []
    for choice in sorted(choices, key=lambda each: (each.span[0], -each.span[1])):
        if not kept or kept[-1].span[1] <= choice.span[0]:
            kept.append(choice)
    return kept


class _EntityChooser:
    def __init__(self, entity: Entity, context: Context, options: Options) -> None:
        self.entity, self.context, self.options = entity, context, options
        self.namer = Namer(entity, context)
        self.spans = [context.span_of(mention.span) for mention in entity.mentions]
        self.starts, self.ends = ({span[side] for span in self.spans} for side in (0, 1))
        pairs = zip(entity.mentions, self.spans, strict=True)
        self.name_starts = {span[0] for mention, span in pairs if mention.kind == "name"}

    def choices(self, paragraph_starts: list[int]) -> Iterator[Choice]:
        named_in = covered = -1
        for mention, span in zip(self.entity.mentions, self.spans, strict=True):
            paragraph = bisect_right(paragraph_starts, mention.start)
            # No name fits in "the man with his dog".
            is_nested, covered = span[0] < covered, max(covered, span[1])
            choice = None if is_nested else self._choice(mention, span)
            is_speaker = choice and choice.pronoun and choice.pronoun.person < 3
            if choice and (is_speaker or not self.options.once or paragraph != named_in):
                yield choice
            names_it = mention.kind == ("name" if self.namer.has_name else "nominal")
            if choice or (names_it and span[0] < span[1]):
                named_in = paragraph

    def _choice(self, mention: Mention, span: WordSpan) -> Choice | None:
        context, least = self.context, self.options.min_confidence
        if mention.kind == "name" or span[0] == span[1]:
            return None
        if context.quoted.overlaps(mention.span) or not context.is_plain(span):
            return None
        if mention.kind == "nominal":
            is_wanted = self.options.descriptions and self.namer.has_name
            name = self.namer.name_for(mention, least) if is_wanted else None
            possessive = context.form(span[1] - 1) in ("'s", "'")
            fits = name and self._is_plain_description(span)
            return Choice(mention, span, name, None, possessive) if name and fits else None
        pronoun = pronoun_of(mention.text)
        is_introduction = context.form(span[1]) in _COPULAS and span[1] + 1 in self.name_starts
        if not pronoun or is_introduction or not self._is_wanted(pronoun, span[0]):
            return None
        follows_owner = not self.ends.isdisjoint([span[0] - 1, span[0] - 2])
        owns = is_possessive(context, span[0], pronoun, follows_owner)
        name = self.namer.name_for(mention, least)
        if name and not self._agrees(pronoun, name):
            return None
        if name and pronoun.reflexive:
            name = Name(self.namer.reflexive, False, name.sources)
        return Choice(mention, span, name, pronoun, owns) if name and owns is not None else None

    def _is_wanted(self, pronoun: Pronoun, at: int) -> bool:
        context = self.context
        if pronoun.person < 3:
            is_speaker = pronoun.family != "we" and self.namer.is_speaker
            is_filler = context.form(at + 1) in ("mean", "guess") or context.form(at - 1) == "thank"
            needs_change = not (pronoun.reflexive and self.options.brackets)
            return self.options.speakers and is_speaker and needs_change and not is_filler
        is_idiom = context.form(at + 1) == "own" and context.form(at - 1) in ("on", "of")
        is_floated = context.form(at + 1) in ("all", "both", "each") and pronoun.family == "they"
        is_empty = is_tag_question(context, at) or is_empty_it(context, at)
        is_anyone = is_either_gender(context, at)
        return not (pronoun.reflexive or is_idiom or is_floated or is_empty or is_anyone)

    def _agrees(self, pronoun: Pronoun, name: Name) -> bool:
        """False for links that are mostly wrong: "they" for "a wrapper", "he" for a town."""
        category = self.entity.category
        if pronoun.family == "they":
            return name.is_plural or category in ("organization", "group") or self.namer.has_name
        if pronoun.family == "it":
            return not name.is_plural or self.namer.has_name
        is_many = name.is_plural and name.text.startswith("the ")
        return pronoun.person < 3 or not (is_many or category in ("place", "organization", "event"))

    def _is_plain_description(self, span: WordSpan) -> bool:
        """True of "the company", but not in "Acme, the company" or "Acme is the company"."""
        context, (start, end) = self.context, span
        is_apposed = (context.form(start - 1) == "," and start - 1 in self.ends) or (
            end + (context.form(end) == ",") in self.starts
        )
        is_predicate = context.form(start - 1) in _COPULAS or (
            context.form(end) in _COPULAS and end + 1 in self.starts
        )
        is_short = context.form(start) in _DEFINITE and end - start <= _LONGEST_REPLACED
        return is_short and not is_apposed and not is_predicate
