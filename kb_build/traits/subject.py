"""What an article's own page shows about its subject."""

import re
from typing import NamedTuple

from indexes.catalog import Gender, Number
from indexes.qualifiers import split_title
from indexes.traits.nouns import categories_of, category_of
from indexes.traits.titles import head_word
from kb_build.site import Site
from kb_build.traits.definitions import Definition, read_definition, read_label
from kb_build.wikitext.article import Article
from textcore.text.lexicon import is_common_word
from textcore.text.sentences import sentence_ends

DESCRIPTION_LENGTH = 400
MAX_TYPES = 5

_SHORT_DESCRIPTION = re.compile(r"\{\{[Ss]hort description\|(?![Nn]one)([^{}|]+)")
_INFOBOX = re.compile(r"\{\{\s*[Ii]nfobox[ _]([A-Za-z _]+)")
_BIRTH_FIELD = re.compile(r"\|\s*(?:birth_?date|birth_?place|date_of_birth)\s*=")
_PERSON_CATEGORY = re.compile(r"\[\[Category:(?:Living people|\d+s?(?: BC)? (?:births|deaths))")
_LIFE_DATES = re.compile(
    r"[(;,] ?(?:born|died|née|b\.) "
    r"|[A-Z][a-z]+,? (?:\d\d?, )?\d{3,4}(?: BC)? ?[–—-] ?"
    r"(?:\d\d? )?[A-Z][a-z]+,? (?:\d\d?, )?\d{3,4}"
)
_BORN = re.compile(r"\(born \d")
_PRONOUN = re.compile(r" (?:([Hh]e|[Hh]is|him|himself)|[Ss]he|[Hh]er|herself)\b")
_MALE = frozenset(
    "king emperor prince duke earl baron lord sultan pope pharaoh tsar caliph bishop archbishop "
    "monk friar nobleman businessman statesman clergyman chairman congressman sportsman batsman "
    "baseman frontman man boy son father husband brother god".split()
)
_FEMALE = frozenset(
    "queen empress princess duchess countess baroness actress noblewoman businesswoman "
    "stateswoman congresswoman sportswoman woman girl daughter mother wife sister goddess nun "
    "abbess soprano ballerina heroine mistress comedienne".split()
)
_THING = re.compile(r" (?:It|Its|its|[Tt]he company|Inc|Ltd|headquartered)\b")
_DATED_THINGS = frozenset("racehorse horse war battle conflict campaign operation ship".split())
_NAMED = frozenset(
    "song single album film band novel episode company magazine newspaper city town village".split()
)
_NAMED_BY_QUALIFIER = re.compile(
    r"\b(?:series|show|program|programme|musical|play|opera|book|poem|story|manga|comics|podcast"
    r"|soundtrack|EP|video game|website|software|app|brand|channel|network|station|group|party"
    r"|team|club|trade union|organi[sz]ation|charity|retailer|store|airline|bank|label)\)$"
)
_GENERIC_OPENING = re.compile(r"An? |In [^.]{1,60}?, (?:an?|the) ")
_PERSONAL_SUBJECT = re.compile(r"\. (?:He|She) ")
_SMALL_WORDS = frozenset("of the and in on at for to a an de la le van von der da di du v.".split())


class Traits(NamedTuple):
    description: str
    gender: Gender | None
    number: Number | None
    types: list[str]
    name_votes: int
    """Mid-sentence uses of the title with a capital, less those without; links add their own."""
    looks_like_name: bool | None
    """What the title alone suggests. True is final."""


def short_title(title: str) -> str:
    """A title less its qualifier: "Mercury (planet)" and "Paris, Texas" lose their ends."""
    bare = split_title(title)[0]
    place, _, region = bare.partition(", ")
    return place if region[:1].isupper() and " and " not in region else bare


def read_traits(title: str, wikitext: str, article: Article, site: Site) -> Traits:
    label = _SHORT_DESCRIPTION.search(wikitext, 0, 2000)
    lead = article.lead[:2000].strip().replace("\n\n", " ")
    if "  " in lead or not lead.isprintable():
        lead = " ".join(lead.split())
    description = _shorten(lead or (label[1].strip() if label else ""))
    name = short_title(title)
    votes = _name_votes(name, article.prose.text[:5000])
    if not site.is_english:
        return Traits(description, None, None, [], votes, _looks_like_name(name))

    definition = _define(title, lead, label[1] if label else "", article.templates)
    nouns = definition.nouns[:MAX_TYPES]
    is_person = (_names_people(nouns) and not _is_role(name, lead, votes)) or _lived(lead, nouns)
    is_person = is_person and not _is_impersonal(article.prose.text)
    is_person = is_person or bool(label and _BORN.search(label[1]))
    if (is_person or _records_birth(wikitext, article.templates)) and not definition.plural:
        if topic := _topic_about_person(name):
            return Traits(description, None, "singular", [topic], votes, True)
        types = [*(noun for noun in nouns if noun != "person"), "person"]
        return Traits(description, _gender(nouns, article), "singular", types, votes, True)
    number: Number | None = None
    if definition.plural is not None or nouns:
        number = "plural" if definition.plural else "singular"
    types = [noun for noun in nouns if noun != "person"]
    is_named = bool(nouns) and nouns[0] in _NAMED and not _GENERIC_OPENING.match(lead)
    is_named = is_named and not name.lower().endswith(f" {nouns[0]}")
    is_named = is_named or bool(_NAMED_BY_QUALIFIER.search(title))
    looks_like_name = True if is_named else _looks_like_name(name)
    return Traits(description, None, number, types, votes, looks_like_name)


def _shorten(lead: str) -> str:
    """Whole sentences if any fit, else whole words."""
    if len(lead) <= DESCRIPTION_LENGTH:
        return lead
    ends = sentence_ends(lead[: DESCRIPTION_LENGTH + 20])
    if ends := [end for end in ends if DESCRIPTION_LENGTH // 4 < end <= DESCRIPTION_LENGTH]:
        return lead[: ends[-1]]
    return lead[: DESCRIPTION_LENGTH - 1].rsplit(" ", 1)[0] + "…"


def _define(title: str, lead: str, label: str, templates: list[str]) -> Definition:
    """The lead's nouns, then the short description's, the title's qualifier and the infobox."""
    nouns, plural = read_definition(lead) if lead else Definition([], None)
    is_fragment = plural is None and len(lead) < 120 and not lead.endswith(".")
    labels = [label or (lead if is_fragment else "")]
    is_known = any(map(categories_of, nouns))
    qualifier = split_title(title)[1]
    if qualifier.rpartition(" ")[2].islower() and not is_known:
        labels.append(qualifier)
    infobox = next(filter(None, map(_INFOBOX.match, templates[:8])), None)
    if infobox and not is_known:
        labels.append(infobox[1].replace("_", " ").lower())
    for text in filter(None, labels):
        nouns += read_label(text).nouns
    return Definition(list(dict.fromkeys(nouns)), plural)


def _names_people(nouns: list[str]) -> bool:
    return any(_is_personal(noun) for noun in nouns[:2])


def _is_personal(noun: str) -> bool:
    """A "publisher" is as likely a firm. So is a "producer", but `_is_role` can tell those."""
    return (
        categories_of(noun) == ("person",) or noun in _MALE or noun in _FEMALE or noun == "producer"
    )


def _topic_about_person(name: str) -> str | None:
    """The noun of a title such as "Murder of Ann Lee", whose page reads like her biography."""
    noun = head_word(name)
    return noun if " of " in name and category_of([noun]) in ("event", "other") else None


def _is_role(name: str, lead: str, votes: int) -> bool:
    """Whether a "producer" or "leader" is a trade, an office or a firm, and not somebody."""
    is_common = votes < 0 or name.rsplit(" ", 1)[-1].islower()
    is_thing = _THING.search(lead, 0, 600) and not _PRONOUN.search(lead, 0, 600)
    is_office = lead.startswith("The ") and " is the " in lead[:200]
    return bool(is_common or is_thing or is_office or _GENERIC_OPENING.match(lead))


def _lived(lead: str, nouns: list[str]) -> bool:
    """Whether the lead tells of a life. Wars have dates too, but their pages open with "The"."""
    if not lead or lead.startswith("The ") or _DATED_THINGS.intersection(nouns):
        return False
    dated = _LIFE_DATES.search(lead[:200].partition(") ")[0])
    return bool(dated or (not nouns and _PERSONAL_SUBJECT.search(lead, 0, 300)))


def _is_impersonal(text: str) -> bool:
    """Nobody's story is told for long without "he" or "she"."""
    return len(text) > 2000 and not _PRONOUN.search(text, 0, 2000)


def _records_birth(wikitext: str, templates: list[str]) -> bool:
    in_categories = _PERSON_CATEGORY.search(wikitext, len(wikitext) - 5000)
    return bool(in_categories) or any(map(_BIRTH_FIELD.search, templates[:8]))


def _gender(nouns: list[str], article: Article) -> Gender | None:
    pronouns = [bool(male) for male in _PRONOUN.findall(article.prose.text, 0, 4000)]
    pronouns += 2 * pronouns[:3]  # the first ones are the likeliest to mean the subject
    male = sum(pronouns) + 3 * any(noun in _MALE for noun in nouns)
    female = len(pronouns) - sum(pronouns) + 3 * any(noun in _FEMALE for noun in nouns)
    if max(male, female) <= 1.5 * min(male, female):
        return None
    return "male" if male > female else "female"


def _name_votes(name: str, text: str) -> int:
    lower = name[:1].lower() + name[1:]
    if lower == name or not text:
        return 0
    capitals = text.count(f" {name}") - text.count(f". {name}")
    return capitals - text.count(f" {lower}")


def _looks_like_name(name: str) -> bool | None:
    later = [word for word in name.split()[1:] if word not in _SMALL_WORDS and word[0].isalpha()]
    if not later:
        return None
    if not any(word.islower() for word in later):
        return True
    is_common = all(word.islower() for word in later) and not _is_named_after_something(name)
    return False if is_common else None


def _is_named_after_something(name: str) -> bool:
    """As "Peru national team" and "Velm railway station" are, and "Railway station" is not."""
    fits = categories_of(head_word(name))
    return bool(set(fits) - {"person", "other"}) and not is_common_word(name.partition(" ")[0])
