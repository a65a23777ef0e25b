"""Wikitext to plain text and links."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from kb_build.site import Site, Target
from kb_build.wikitext.brackets import PathologicalPageError, split_at_links, unescape
from kb_build.wikitext.markup import LEAD_END, cut_markup

MAX_PAGE_CHARACTERS = 4_000_000
"""Twice what MediaWiki lets an editor save."""

_TITLE_AS_STORED = re.compile(r"[A-Z0-9][^\s%:#_]*+(?: [^\s%:#_]++)*+")
_ENGLISH_TRAIL = re.compile(r"[a-z]+")
_TRAIL = re.compile(r"[^\W\dA-Z_\u0e00-\U0010ffff]+")


class Rendered(NamedTuple):
    text: str
    links: list[tuple[int, int, str]]
    """Start, end and title."""


class Article(NamedTuple):
    prose: Rendered
    lead: str
    asides: Rendered
    """The links of infoboxes, tables and captions."""
    templates: list[str]


_EMPTY = Article(Rendered("", []), "", Rendered("", []), [])


def parse_wikitext(wikitext: str, site: Site) -> Article:
    if len(wikitext) > MAX_PAGE_CHARACTERS:
        raise PathologicalPageError(f"over {MAX_PAGE_CHARACTERS:,} characters")
    if not wikitext:
        return _EMPTY
    cut = cut_markup(wikitext, site)
    text, links = _render(cut.prose, site)
    prose = Rendered(text.replace(LEAD_END, "\n"), links)
    return Article(prose, text.partition(LEAD_END)[0], _render(cut.asides, site), cut.templates)


def _render(wikitext: str, site: Site) -> Rendered:
    if "[" not in wikitext:
        return Rendered(unescape(wikitext), [])
    trail = (_ENGLISH_TRAIL if site.is_english else _TRAIL).match
    titles, is_title = _titles(site), _TITLE_AS_STORED.fullmatch
    pieces = split_at_links(wikitext)
    parts, links, length = [pieces[0]], [], len(pieces[0])
    for target, label, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        if is_title(target):
            title, shown = target, target if label is None else label.strip()
        else:
            title = titles(target)
            shown = target.strip(" :").replace("_", " ") if label is None else label.strip()
        if title is Target.HIDDEN:
            shown = ""
        elif shown and title is not Target.ELSEWHERE:
            letters = trail(following)
            links.append((length, length + len(shown) + (letters.end() if letters else 0), title))
        parts += shown, following
        length += len(shown) + len(following)
    return Rendered("".join(parts), links)


@cache
def _titles(site: Site) -> Callable[[str], str | Target]:
    return lru_cache(1 << 15)(site.resolve)
