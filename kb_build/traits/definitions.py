"""The nouns by which an English page defines its subject: "X is a Welsh poet and critic"."""

import re
from functools import lru_cache
from typing import NamedTuple

from indexes.traits.nouns import COMPOUND_OFFICE

_REMEMBERED = 1 << 14
_COPULA = re.compile(r" (is|was|are|were|refers to|has been|served as) ")
_NEW_SUBJECT = re.compile(r"\. (?<=[a-z]{3}\. )(?<!Bros\. )(?!(?:It|He|She) (?:is|was) )[A-Z]")
_BRACKETS = re.compile(r"[(\[][^()\[\]]*+[)\]]")
_TOKEN = re.compile(r"(?:[A-Z]\w{0,2}\.)+|\d[\d.,]*\d\S*|\w[\w'’–-]*|[^\s\"“”'’]")
_OPENING = re.compile(
    r"(?:(?:\w+ly|also|now|both|either|often|today|still) )?"
    r"(?:(?:defined as|considered|regarded as) )?"
    r"(?:(?P<several>(?:one|any|each) of |among )(?:the )?|(?P<one>an? )|the )?"
)
_STOPS = frozenset(
    "of in on at to by for from with within without as that which who whose whom where when "
    "while whereby wherein between among under over near about across along around through "
    "throughout during since until after before against into onto off via per than but because "
    "if outside inside behind beyond above below upon towards toward like is was are were has had "
    "have can may will he she it they its his her their there this these those not often "
    "sometimes also now then just once ever currently formerly responsible native "
    "endemic active famous notable popular similar capable available due able present well "
    "together worldwide today indigenous".split()
)
_COMMON_MODIFIERS = frozenset("indigenous active famous popular native present notable".split())
_JOINERS = frozenset([",", "and", "or", "/", "&"])
_ARTICLES = frozenset(["a", "an", "the"])
_FUNCTION_WORDS = _STOPS | _ARTICLES | _JOINERS
_PARTICIPLES = frozenset(
    "known born written made built held found set based led run sold shown drawn given taken "
    "spoken grown worn sung seen won fought begun chosen driven kept laid paid sent shot bred "
    "used best better most more first originally".split()
)
_NOUNS_LIKE_VERBS = frozenset(
    "building painting king ring wing spring string thing being meeting drawing recording "
    "writing shooting bombing killing crossing uprising gathering offering setting "
    "feeling clothing dwelling holding opening landing sibling viking seed breed creed bed "
    "speed weed feed shed watershed family assembly fly butterfly rally monopoly supply ally "
    "anomaly lily subfamily superfamily".split()
)
_ADJECTIVE = re.compile(
    r".{2,}(?:al|ic|ous|ive|ary|able|ible|ful|less|ern|ish|lar|est)|.*\d.*|.*-(?!\w+(?:er|or|ist)$).*"
    r"|small|large|big|long|short|old|new|high|low|former|late|early|major|minor|main|free|open|"
    r"private|public|independent|current|ancient|rare|common|simple|complex|second|third|fourth|"
    r"fifth|sixth|seventh|eighth|ninth|tenth|first|last|only|one|two|three|four|five|white|black|"
    r"red|green|blue|brown|yellow|hard|soft|north|south|east|west|nonprofit|defunct|urban|most|"
    r"suburban|light|heavy|sweet|thin|flat|broad|wide|narrow|deep|dry|hot|cold|young|other|more|"
    r"such|all|some|any|many|several|those|prominent|important|elder|younger|professional"
)
_NOUNS_LIKE_ADJECTIVES = frozenset(
    "capital animal mammal festival hospital journal general admiral cardinal official canal "
    "metal mineral signal material cathedral terminal memorial tribunal serial musical rival "
    "criminal intellectual periodical chemical ritual manual trial goal deal meal portal interval "
    "cereal crystal medal marshal principal individual proposal scandal numeral republic critic "
    "music comic epic mystic cleric clinic logic topic fabric mechanic academic pandemic epidemic "
    "antibiotic executive representative detective initiative collective cooperative archive "
    "locomotive operative narrative derivative drive library secretary missionary dictionary "
    "documentary subsidiary tributary revolutionary mercenary boundary estuary sanctuary seminary "
    "diary dignitary table cable vegetable constable variable pattern tavern fish dish parish "
    "complex scholar dollar priest forest contest protest test conquest city-state".split()
)
_KINDS = "species genus type kind form sort breed variety family class group series style piece"
_LEADS_ON = {(kind, "of") for kind in _KINDS.split()} | {("name", "for"), ("term", "for")}
_EMPTY_NOUNS = frozenset("type kind form sort variety piece name term part member one".split())
_OFFICES = frozenset(
    "King Queen Emperor Empress Pope President Governor Chancellor Duke Duchess Prince Princess "
    "Sultan Tsar Bishop Archbishop Mayor".split()
)
# The last word alone would leave these in doubt, so they get a plainer noun too.
_COMPOUNDS = {
    "ethnic group": "people",
    "operating system": "software",
    "lower house": "legislature",
    "upper house": "legislature",
}
_IRREGULAR = {"people": "people", "children": "child", "women": "woman", "men": "man"}


class Definition(NamedTuple):
    nouns: list[str]
    plural: bool | None


def read_definition(lead: str) -> Definition:
    """From the first "is a" of a lead."""
    sentence = _without_brackets(_without_brackets(lead[:700]))
    copula = _COPULA.search(sentence, 0, 300)
    if not copula or _NEW_SUBJECT.search(sentence, 0, copula.end()):
        return Definition([], None)
    plural = copula[1] in ("are", "were")
    opening = _OPENING.match(sentence, copula.end())
    assert opening
    words = _TOKEN.findall(sentence, opening.end(), opening.end() + 200)
    if not opening[0] and words and (words[0] in _STOPS or _is_participle(words[0])):
        return Definition([], plural)  # "was founded in", "is in"
    return Definition(_nouns(words, one=bool(opening["one"])), plural)


@lru_cache(_REMEMBERED)
def read_label(label: str) -> Definition:
    """From a short description with no verb, such as "Town in Maryland"."""
    words = _TOKEN.findall(_without_brackets(label[:200]))
    if words and words[0].lower() in _ARTICLES:
        words = words[1:]
    elif words and words[0].istitle() and _stands_alone(words):
        words[0] = words[0].lower()
    return Definition(_nouns(words, one=False), None)


def singular(noun: str) -> str:
    if noun in _IRREGULAR or not noun.endswith("s"):
        return _IRREGULAR.get(noun, noun)
    if noun.endswith(("ss", "us", "is", "ics", "series", "species", "news", "gas", "lens", "ps")):
        return noun[:-1] if noun.endswith("ps") and noun != "corps" else noun
    if noun.endswith("ies") and not noun.endswith("movies"):
        return noun[:-3] + "y"
    return noun[:-2] if noun.endswith(("sses", "shes", "ches", "xes")) else noun[:-1]


def _without_brackets(text: str) -> str:
    if "(" not in text and "[" not in text:
        return text
    # A pattern that began with the optional space would be tried at every character.
    return _BRACKETS.sub("\0", text).replace(" \0", "").replace("\0", "")


def _stands_alone(words: list[str]) -> bool:
    return len(words) == 1 or words[1] in _JOINERS or words[1] in _STOPS or _is_participle(words[1])


def _nouns(words: list[str], *, one: bool) -> list[str]:
    """The head of each phrase in a list such as "poet, art critic and former mayor"."""
    end = _phrase_end(words, one)
    nouns, phrase = [], []
    for word in [*words[:end], ","]:
        if word not in _JOINERS:
            phrase.append(word)
        elif phrase:
            nouns += _head(phrase)
            phrase = []
    sequel = (nouns[-1], words[end]) if nouns and end < len(words) else None
    if sequel in _LEADS_ON:
        nouns += _nouns(words[end + 1 :], one=False)
    return [noun for noun in dict.fromkeys(nouns) if noun not in _EMPTY_NOUNS]


def _phrase_end(words: list[str], one: bool) -> int:
    has_noun = False
    for position, word in enumerate(words):
        following = words[position + 1] if position + 1 < len(words) else "."
        if word in _JOINERS:
            continue
        if word in _ARTICLES:
            if position and words[position - 1] not in ("and", "or"):
                return position
        elif not word[0].isalnum() or (
            word in _STOPS and (has_noun or word not in _COMMON_MODIFIERS)
        ):
            return position
        elif has_noun and _is_participle(word):
            # "film starring Ann Lee" and "firm making cars", but "software testing tool".
            modifies = following.islower() and following not in _FUNCTION_WORDS
            modifies &= not _is_participle(following) and not (one and following.endswith("s"))
            if not modifies or words[position - 1] == ",":
                return position
        elif word.islower():
            has_noun = has_noun or _is_noun(word)
        elif has_noun and word[0].isdigit() and not following.islower():
            return position
    return len(words)


def _head(phrase: list[str]) -> list[str]:
    word = phrase[-1].removesuffix("'s")
    for compound in ("-".join(phrase[-2:]).lower(), word.lower()):
        if compound == "think-tank" or COMPOUND_OFFICE.fullmatch(compound):
            return [compound]
    if word.islower():
        if word.endswith(("-songwriter", "-director", "-producer")):
            return word.split("-")
        if phrase[-2:] in (["rugby", "union"], ["rugby", "league"]):  # sports, not organisations
            return ["rugby"]
        if plainer := _COMPOUNDS.get(" ".join(phrase[-2:])):
            return [plainer, word]
        return [singular(word)] if _is_noun(word) else []
    # "the 44th President", but not the "American" of "American and British actor".
    if word in _OFFICES:
        return [word.lower()]
    is_office = len(phrase) > 1 and word.istitle() and not word.endswith(("an", "ese", "ch"))
    if is_office and not any(part.islower() and _is_noun(part) for part in phrase):
        return [singular(word.lower())] if _is_noun(word.lower()) else []
    return []


def _is_participle(word: str) -> bool:
    like_verb = word.islower() and word.endswith(("ed", "ing", "ly"))
    return word in _PARTICIPLES or (like_verb and word not in _NOUNS_LIKE_VERBS)


@lru_cache(_REMEMBERED)
def _is_noun(word: str) -> bool:
    if word in _NOUNS_LIKE_ADJECTIVES:
        return True
    excluded = word in _STOPS or word in _ARTICLES or _is_participle(word)
    return len(word) > 2 and not excluded and not _ADJECTIVE.fullmatch(word)
