"""Wikitext to plain text and links, with mwparserfromhell's tokenizer."""

import html
import re
from typing import NamedTuple

from mwparserfromhell.parser import CTokenizer, ParserError, tokens
from mwparserfromhell.parser.tokenizer import Tokenizer

from kb_build.markup import LEAD_END, cut_markup
from kb_build.site import Site, Target

MAX_PAGE_CHARACTERS = 4_000_000
"""Twice what MediaWiki lets an editor save."""
MAX_OPEN_BRACKETS = 200
MAX_REREADING = 50_000_000
"""In characters: the tokenizer reads on to the end of the page for each unclosed bracket."""

_OPEN_BRACKET = re.compile(r"\[(?!\[?+[^\[\]\n]*+\])")
_OPEN_LINK = re.compile(r"\[\[(?![^\[\]]*+\]\])")
_ENGLISH_TRAIL = re.compile(r"[a-z]+")
_TRAIL = re.compile(r"[^\W\dA-Z_\u0e00-\U0010ffff]+")
_ENTITY = re.compile(r"&#?\w{1,8};")
_AMPERSAND = "\x01"  # hides entities from the tokenizer, which splits each into five tokens
_ADDRESS = "the address of an external link"
_ADDRESS_ENDS = (tokens.ExternalLinkSeparator, tokens.ExternalLinkClose)


class PathologicalPageError(Exception):
    """A page that would take too long to parse. The test for it does not depend on a clock."""


class Link(NamedTuple):
    start: int
    end: int
    title: str


class Rendered(NamedTuple):
    text: str
    links: list[Link]


class Article(NamedTuple):
    prose: Rendered
    lead: str
    asides: Rendered
    """The links of infoboxes, tables and captions."""
    templates: list[str]


def parse_wikitext(wikitext: str, site: Site) -> Article:
    if len(wikitext) > MAX_PAGE_CHARACTERS:
        raise PathologicalPageError(f"over {MAX_PAGE_CHARACTERS:,} characters")
    cut = cut_markup(wikitext, site)
    text, links = _render(cut.prose, site)
    prose = Rendered(text.replace(LEAD_END, "\n"), links)
    return Article(prose, text.partition(LEAD_END)[0], _render(cut.asides, site), cut.templates)


def _tokenize(wikitext: str) -> list[tokens.Token]:
    allowed = min(MAX_OPEN_BRACKETS, MAX_REREADING // len(wikitext))
    if wikitext.count("[") > allowed:
        unclosed = len(_OPEN_BRACKET.findall(wikitext)) + len(_OPEN_LINK.findall(wikitext))
        if unclosed > allowed:
            raise PathologicalPageError("too many unclosed brackets")
    try:
        return (CTokenizer or Tokenizer)().tokenize(wikitext, 0, True)
    except (ParserError, RecursionError):
        raise PathologicalPageError("the parser failed") from None


def _render(wikitext: str, site: Site) -> Rendered:
    """Walk the flat tokens; building the parser's tree of nodes would take four times as long."""
    if "[" not in wikitext:
        return Rendered(_unescape(wikitext), [])
    trail = _ENGLISH_TRAIL if site.is_english else _TRAIL
    parts: list[str] = []
    links: list[Link] = []
    length, link_end = 0, -1
    held: list[str] | None = None  # the text of the link or address that is being read
    target: str | None = None
    for token in _tokenize(wikitext.replace("&", _AMPERSAND)):
        kind = type(token)
        if kind is tokens.Text:
            text = token["text"]
            if _AMPERSAND in text:
                text = _unescape(text.replace(_AMPERSAND, "&"))
            if held is not None:
                held.append(text)
                continue
            if link_end == length and (letters := trail.match(text)):
                links[-1] = Link(links[-1].start, length + letters.end(), links[-1].title)
        elif kind is tokens.WikilinkOpen:
            held, target = [], None
            continue
        elif kind is tokens.WikilinkSeparator and held is not None:
            held, target = [], "".join(held)
            continue
        elif kind is tokens.WikilinkClose and held is not None:
            text, held = "".join(held), None
            title = site.resolve(text if target is None else target)
            text = text.strip() if target is not None else text.strip(" :").replace("_", " ")
            if title is Target.HIDDEN or not text:
                continue
            if title is not Target.ELSEWHERE:
                link_end = length + len(text)
                links.append(Link(length, link_end, title))
        else:
            if kind is tokens.ExternalLinkOpen and held is None and token["brackets"]:
                held, target = [], _ADDRESS
            elif target is _ADDRESS and kind in _ADDRESS_ENDS:
                held = target = None
            continue
        parts.append(text)
        length += len(text)
    return Rendered("".join(parts), links)


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
