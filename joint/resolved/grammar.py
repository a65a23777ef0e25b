"""What English needs changed when a name takes a pronoun's place."""

import re
from collections.abc import Iterator

from coref.pronouns import Pronoun
from coref.rules.pleonastic import is_pleonastic
from joint.resolved.prose import Context

_THIRD_PERSON = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_CLITICS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_AUXILIARIES = frozenset([*_THIRD_PERSON, "is", "was", "has", "does", "did", "had"])
_TAKE_OBJECT_AND_VERB = re.compile(
    r"ma[dk]e|makes|making|let|lets|letting|help\w*|see|sees|saw|seen|seeing|hear[sd]?|watch\w*"
    r"|g[ai]ve[sn]?|giving|told|tells?|sent|sends?|show\w*|offer\w*|brought|found|kept|left"
)
_GENDERED = frozenset("he she him her his hers".split())
_REACH = 25


def is_possessive(context: Context, at: int, pronoun: Pronoun, follows_owner: bool) -> bool | None:
    """None if "her" could be either, as in "Tom made her tea".

    `follows_owner` says that the verb's subject is the same person, who cannot be its object.
    """
    if context.form(at) != "her":
        return pronoun.possessive
    following, tag = context.form(at + 1), context.tag(at + 1)
    if not following[:1].isalnum() and following not in ('"', "“"):
        return False
    if context.tag(at) == "PRP" and not tag.startswith("NN"):
        return False
    if context.tag(at) != "PRP$" or tag in ("DT", "IN", "TO", "VB", "CC"):
        return None
    may_be_object = _TAKE_OBJECT_AND_VERB.fullmatch(context.form(at - 1)) and following != "own"
    return None if may_be_object and not follows_owner else True


def possessive_of(name: str, is_plural: bool) -> str:
    if re.search(r"['’]s\Z|s['’]\Z", name):
        return name
    return name + ("'" if is_plural and name.endswith("s") else "'s")


def is_tag_question(context: Context, at: int) -> bool:
    """True of the pronoun in "..., isn't it?"."""
    verb = at - 1 - (context.form(at - 1) == "n't")
    is_auxiliary = context.form(verb) in _AUXILIARIES or context.tag(verb) == "MD"
    return is_auxiliary and context.form(verb - 1) == "," and context.form(at + 1) in ("?", "not")


def is_either_gender(context: Context, at: int) -> bool:
    """True of each half of "he or she" and "s/he"."""
    return any(
        context.form(at + step) in ("or", "/")
        and ((other := context.form(at + 2 * step)) == "s" or other in _GENDERED)
        for step in (-1, 1)
        if context.form(at) in _GENDERED
    )


def is_empty_it(context: Context, at: int) -> bool:
    """True in "it is hard to say" and "it was the managers who chose"."""
    if is_pleonastic([context.form(each) for each in range(at, at + 10)], 0):
        return True
    if context.form(at) != "it" or context.form(at + 1) not in ("is", "was", "'s"):
        return False
    is_definite = context.form(at + 2) == "the" or context.tag(at + 2).startswith(("NNP", "PRP"))
    rest = range(at + 3, min(at + 8, context.sentence(at)[1]))
    return is_definite and any(context.form(each) == "who" for each in rest)


def full_verb(context: Context, at: int) -> str | None:
    """The verb that a clitic stands for; None if it is no clitic, or could be either of two."""
    following = _after_adverbs(context, at + 1)
    is_participle = context.tag(following) in ("VBN", "VBD")
    if context.form(at) == "'d":
        return "had" if is_participle or context.form(following) == "better" else "would"
    if context.form(at) == "'s":
        is_perfect = context.form(following) in ("been", "got", "had")
        return "has" if is_perfect else None if is_participle else "is"
    return _CLITICS.get(context.form(at))


def agreeing_verbs(context: Context, start: int, end: int) -> Iterator[int]:
    """The positions of the verbs that agree with a subject: "they build and sell", "do you"."""
    before = start - 1 - (context.form(start - 1) == "n't")
    first, last = context.sentence(start)
    if before >= first and _asks(context, before, first):
        if context.form(before) in _THIRD_PERSON:
            yield before
        return
    verb = _after_adverbs(context, end)
    if verb >= last or not _is_finite(context, verb):
        return
    yield verb
    for at in range(verb + 1, min(last, verb + _REACH)):
        if context.tag(at) in ("VBP", "VBZ", "VBD", "MD"):
            conjunction = at - 1 - (context.tag(at - 1) == "RB")
            if context.form(conjunction) not in ("and", "but", "or", ","):
                return
            yield at


def third_person(context: Context, at: int, verb: str) -> str:
    """The form for "he" or "she" of a verb in lower case."""
    if verb in _THIRD_PERSON:
        return _THIRD_PERSON[verb]
    if context.tag(at) not in ("VBP", "VB") or verb in _AUXILIARIES or not verb.isalpha():
        return verb
    if verb in ("got", "gotta", "wan", "gon", "ai", "will", "be"):
        return verb
    if re.search(r"[^aeiou]y\Z", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if re.search(r"(?:s|x|z|ch|sh|[^o]o)\Z", verb) else f"{verb}s"


def _asks(context: Context, at: int, first: int) -> bool:
    """Whether an auxiliary stands before its subject: "Do you", "why are they", "so, did you"."""
    if context.form(at) not in _AUXILIARIES and context.tag(at) != "MD":
        return False
    opens_clause = at == first or context.form(at - 1) in (",", "and", "but", "or", "so", "nor")
    sentence_end = context.form(context.sentence(at)[1] - 1)
    return opens_clause or (sentence_end == "?" and context.tag(at - 1) not in ("PRP", "TO"))


def _is_finite(context: Context, at: int) -> bool:
    form = context.form(at)
    is_verb = context.tag(at) in ("VBP", "VBZ", "VBD", "VB", "MD")
    return is_verb or form in _THIRD_PERSON or form in _CLITICS


def _after_adverbs(context: Context, at: int) -> int:
    while context.tag(at) == "RB" or context.form(at) in ("myself", "yourself", "themselves"):
        at += 1
    return at
