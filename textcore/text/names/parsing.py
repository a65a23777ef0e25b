"""Cuts a proper name into titles, given names, surname, suffix and legal form."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from textcore.text.given_names import is_given_name
from textcore.text.names import vocabulary
from textcore.text.names.vocabulary import TITLE_MODIFIERS, TITLES

# "U.S." and "Ph.D." are one word each, as are "O'Brien" and "C++".
_WORD = re.compile(r"(?:Ph|[^\W\d_])(?:\.[^\W\d_]\b)+\.?|&|[^\s!-&(-/:-@\[-`{-~‐-―“”«»]+[+#]*")
_ACRONYM = re.compile(r"(?:[A-Z][a-z]?\.?&?){1,7}[A-Z]\.?")
_POSSESSIVE = re.compile(r"(?<=[\w.])\s?['’][sS]?\s*\Z")
_NOT_KEPT = re.compile(r"[^a-z0-9+#]")
_HYPHENS = ("-", "‐", "‑")


@dataclass(frozen=True, slots=True)
class ParsedName:
    """A name's parts, folded to lower-case ASCII.

    The words do not say what kind of thing is named, so a name is read in both ways: "General
    Motors" has a title and a surname too. Ask for a person's parts only of a person's name.
    """

    text: str
    words: tuple[str, ...]
    """All of them, but for a leading "the" and a possessive ending."""

    titles: tuple[str, ...]
    """All that comes before the name itself: "prime", "minister"."""
    given: tuple[str, ...]
    """First and middle names, and initials. "Jean-Paul" is one name."""
    surname: str
    """The last name without its particle, or a lone name; "" for an office, "Minister of Trade"."""
    suffix: str | None
    """The generation: "jr", "sr" or "iii"."""
    gender: str | None
    """ "male" or "female", if a title says so."""
    without_titles: str
    """As written, from the first given name to the surname."""

    stem: tuple[str, ...]
    """The words before the legal form."""
    legal_form: str | None
    """One value for the forms that writers confuse: "ltd" for "Limited" and "Pty Ltd"."""
    without_legal_form: str
    """As written, but for the legal form and a leading "the"."""

    def __hash__(self) -> int:
        return hash(self.text)  # All the rest follows from it.

    @property
    def personal(self) -> tuple[str, ...]:
        """The given names and the surname."""
        return (*self.given, self.surname) if self.surname else ()

    @property
    def acronym(self) -> str | None:
        """Its letters, if it is one: "DoJ", "the U.N.", "P&G"."""
        is_one = _ACRONYM.fullmatch(self.without_legal_form)
        return "".join(word for word in self.stem if word != "and") if is_one else None

    @property
    def initials(self) -> set[str]:
        """What its acronym could be, with and without the small words and the legal form."""
        parts = [self.words, self.stem]
        parts += [("the", *self.stem)] if self.text.startswith("The ") and self.stem[1:] else []
        parts += [tuple(w for w in part if w not in vocabulary.SMALL_WORDS) for part in parts]
        return {"".join(word[0] for word in part) for part in parts if len(part) > 1}


class _Word(NamedTuple):
    form: str
    start: int
    end: int


@lru_cache(maxsize=50_000)
def parse_name(text: str) -> ParsedName:
    """Any string parses. One with no letter or digit has no words."""
    words = _words(text)
    stem = _before_legal_form(text, words)
    untailed = _before_suffixes(words)
    titles = untailed[: _count_titles(text, untailed)]
    own = untailed[len(titles) :]
    *given, surname = _personal_names(text, own) or [""]
    suffixes = (vocabulary.GENERATIONS.get(word.form) for word in words[len(untailed) :])
    return ParsedName(
        text=text,
        words=_forms(words),
        titles=_forms(titles),
        given=tuple(given),
        surname=surname,
        suffix=next(filter(None, suffixes), None),
        gender=_stated_gender(_forms(titles)),
        without_titles=_as_written(text, own),
        stem=_forms(stem),
        legal_form=vocabulary.LEGAL_FORMS[words[-1].form] if len(stem) < len(words) else None,
        without_legal_form=_as_written(text, stem),
    )


def _words(text: str) -> list[_Word]:
    found = _WORD.finditer(_POSSESSIVE.sub("", text))
    words = [word for match in found if (word := _Word(_fold(match[0]), *match.span())).form]
    return words[1:] if len(words) > 1 and words[0].form == "the" else words


def _fold(word: str) -> str:
    if not word.isascii():
        from anyascii import anyascii  # most texts never need it

        word = anyascii(word) if any(map(str.isalnum, word)) else ""
    return "and" if word == "&" else _NOT_KEPT.sub("", word.lower())


def _before_legal_form(text: str, words: list[_Word]) -> list[_Word]:
    """Forms come in runs, "Pty Ltd" and "& Co.", and a name keeps at least one word."""
    end = len(words)
    while end > 1 and _is_legal_form(text, words[end - 1]):
        end -= 2 if end > 2 and words[end - 2].form in ("and", "private") else 1
    return words[:end]


def _is_legal_form(text: str, word: _Word) -> bool:
    """ "SpA" is one and "Spa" is not. Only the English forms are written as words are."""
    family = vocabulary.LEGAL_FORMS.get(word.form)
    is_foreign = family in ("gmbh", "sa", "nv", "ab") and word.form not in ("gmbh", "oy", "oyj")
    written = text[word.start : word.end]
    return family is not None and not (is_foreign and written.isalpha() and written.istitle())


def _before_suffixes(words: list[_Word]) -> list[_Word]:
    end = len(words)
    while end > 1:
        form = words[end - 1].form
        is_surname = form in ("senior", "junior") and end == 2  # Ann Senior
        if is_surname or not (form in vocabulary.GENERATIONS or form in vocabulary.HONOURS):
            break
        end -= 1
    return words[:end]


def _count_titles(text: str, words: list[_Word]) -> int:
    """How many words come before the person's own name: all, if they only name an office."""
    forms = _forms(words)
    count = 0
    for at, form in enumerate(forms):
        if form in TITLES:
            count = count if _is_surname(forms, at, count) else at + 1
        elif (form == "elect" and at == count > 0) or _describes(text, words, at):
            count = at + 1
    if count and forms[count : count + 1] in (("of",), ("for",)):
        # "Secretary of State Ann Lee": only a given name shows where the office ends.
        names = (at for at in range(count + 2, len(forms) - 1) if is_given_name(forms[at]))
        return next(names, len(forms))
    return count


def _is_surname(forms: tuple[str, ...], at: int, titles: int) -> bool:
    """Whether the title at that place is part of the name: "Mr King", "Mary Bishop Jones"."""
    before = forms[at - 1] if at else ""
    follows_name = at > titles and (before in vocabulary.PARTICLES or is_given_name(before))
    may_be_one = forms[at] in vocabulary.TITLES_THAT_ARE_SURNAMES
    if at == len(forms) - 1:
        return follows_name or (may_be_one and before not in TITLE_MODIFIERS)
    return may_be_one and follows_name and (at == len(forms) - 2 or before in vocabulary.PARTICLES)


def _describes(text: str, words: list[_Word], at: int) -> bool:
    """True of a word in lower case before a capital: "film director Ann Lee"."""
    form, start, end = words[at]
    if at + 1 == len(words) or not text[start:end].islower():
        return False
    is_link = len(form) <= 3 or form in vocabulary.PARTICLES or text.endswith(_HYPHENS, 0, start)
    return not is_link and text[words[at + 1].start].isupper()


def _stated_gender(titles: tuple[str, ...]) -> str | None:
    """None for "Mr and Mrs", and for "Lord Mayor", which is an office that a woman may hold."""
    stating = [
        title
        for title, following in zip(titles, [*titles[1:], "of"], strict=False)
        if following == "of" or title in vocabulary.COURTESY_TITLES or title == "madam"
    ]
    genders = {vocabulary.TITLE_GENDERS.get(title) for title in stating} - {None}
    return genders.pop() if len(genders) == 1 else None


def _personal_names(text: str, words: list[_Word]) -> list[str]:
    names: list[str] = []
    for at, word in enumerate(words):
        is_last = at == len(words) - 1
        written = text[word.start : word.end]
        is_joined = at and text[words[at - 1].end : word.start] in _HYPHENS
        if is_joined and names and names[-1].endswith(words[at - 1].form):
            names[-1] += word.form
        elif word.form in vocabulary.PARTICLES and not is_last:
            # "Al Gore" and "Della Lee" open with a given name, and "Al-Assad" does not.
            if not at and text.startswith(("Al ", "Della "), word.start):
                names.append(word.form)
        elif "." in written and not is_last:
            names += word.form
        else:
            names.append(word.form)
    return names


def _forms(words: list[_Word]) -> tuple[str, ...]:
    return tuple(word.form for word in words)


def _as_written(text: str, words: list[_Word]) -> str:
    return text[words[0].start : words[-1].end] if words else ""
