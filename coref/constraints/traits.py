"""What a mention's words show of its referent. Mentions whose traits clash are of two things."""

import re
from collections.abc import Hashable, Iterator

from coref.analysis import LIKELY, Analysis
from coref.gender import stated_gender
from coref.mentions import FoundMention
from coref.pronouns import pronoun_of
from textcore.text.given_names import GENERATIONS, TITLES, same_given_name
from textcore.text.spans import WordSpan

Traits = dict[Hashable, Hashable]
"""For example {"gender": "female", ("given names", "lee"): ("ann",)}."""
_Found = Iterator[tuple[Hashable, Hashable]]

_SURE_OF_TYPE = 0.8
_LABEL = re.compile(r"[A-HJ-Z]|[IVX]{2,5}|\d{1,4}[A-Za-z]?")
_SPELT_OUT = {"junior": "jr", "senior": "sr"}


def clash(first: Traits, second: Traits) -> bool:
    few, many = sorted((first, second), key=len)
    return any(_differ(value, many[key]) for key, value in few.items() if key in many)


def _differ(first: Hashable, second: Hashable) -> bool:
    if isinstance(first, tuple) and isinstance(second, tuple):
        # Lists of given names agree if they share one: people go by a middle name too.
        return not any(same_given_name(ours, theirs) for ours in first for theirs in second)
    return first != second


def traits_of(analysis: Analysis, mention: FoundMention) -> Traits:
    if mention.kind == "pronoun":
        pronoun = pronoun_of(analysis.words.forms[mention.head])
        return {"gender": pronoun.gender} if pronoun and pronoun.family in ("he", "she") else {}
    traits = dict(_labels(analysis, mention))
    is_name, is_sure = mention.kind == "name", mention.type_probability > _SURE_OF_TYPE
    if is_name and mention.number == "singular" and analysis.words.forms[mention.head].isalnum():
        traits["list"] = False
    if is_name and is_sure and mention.entity_type in ("person", "place"):
        traits["type"] = mention.entity_type
    if mention.entity_type == "person" and mention.number != "plural":
        if is_name:
            traits.update(_personal_name(analysis, mention))
        elif gender := stated_gender(analysis.words.forms[mention.head]):
            traits["gender"] = gender
    return traits


def _labels(analysis: Analysis, mention: FoundMention) -> _Found:
    """The letter or number that picks one of a series: "Group A", "Apollo 11", "the 2020 vote"."""
    forms, (start, end), head = analysis.words.forms, mention.span, mention.head
    if mention.number == "plural":
        return
    for noun, label in ((head, head + 1), (head - 1, head), (head, head - 1)):
        if start <= min(noun, label) and max(noun, label) < end and _LABEL.fullmatch(forms[label]):
            is_noun = forms[noun].isalpha() and analysis.tags[noun].startswith("NN")
            if is_noun and (noun < label or forms[label].isdecimal()):
                yield ("label", forms[noun].lower(), noun < label), forms[label]


def _personal_name(analysis: Analysis, mention: FoundMention) -> _Found:
    first, last = _capitalised_run(analysis, mention)
    forms = [form.lower().rstrip(".") for form in analysis.words.forms[first:last] if form != ","]
    if not forms:
        return
    generation = _SPELT_OUT.get(forms[-1], forms[-1])
    if len(forms) > 1 and generation in GENERATIONS:
        yield "generation", generation
        forms.pop()
    surname, ends = forms[-1], (first + len(forms), last)
    # The name head knows where the titles stop: "Prime Minister" is no given name.
    chance, bare = max(
        (analysis.names.get(WordSpan((start, end)), 0.0), start)
        for start in range(first, last)
        for end in ends
    )
    given = forms[bare - first : -1] if chance > LIKELY else []
    given = [form for form in given if _may_be_given_name(form)]
    # A title opens a name. Elsewhere, "King" or "Lord" is a surname.
    if titled := stated_gender(forms[0]) if len(forms) > 1 else None:
        yield "gender", titled
    if gender := titled or (mention.gender if given else None):
        yield ("gender", surname), gender
    if given:
        yield ("given names", surname), tuple(given)
    if given[1:]:
        yield ("middle names", given[0], surname), tuple(given[1:])


def _may_be_given_name(form: str) -> bool:
    """The name head may take in a title, and "President Lee" does not clash with "Ann Lee"."""
    return form.isalpha() and form not in TITLES and not stated_gender(form)


def _capitalised_run(analysis: Analysis, mention: FoundMention) -> WordSpan:
    """The capitalised words around a name's head, with a ", Jr." that follows."""
    forms, (start, end) = analysis.words.forms, mention.span
    # A span that stops short of "Jr." still names the son.
    after = end + 1 if end < len(forms) and forms[end] == "," else end
    if after < len(forms) and forms[after].lower().rstrip(".") in _SPELT_OUT.values():
        end = after + 1
    first, last = mention.head, mention.head + 1
    while first > start and forms[first - 1][0].isupper():
        first -= 1
    while last < end:
        suffixed = last + 1 < end and forms[last + 1].lower().rstrip(".") in GENERATIONS
        if not (forms[last][0].isupper() or (forms[last] == "," and suffixed)):
            break
        last += 1
    return WordSpan((first, last))
