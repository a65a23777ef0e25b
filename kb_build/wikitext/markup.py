"""Cutting wikitext down to prose and links, which leaves the tokenizer a fraction of the work.

Every pattern here runs in time linear in the page, whatever is left unclosed in it.
"""

import re
from functools import cache
from typing import NamedTuple

from kb_build.site import Site
from kb_build.wikitext.formulas import render_formula
from kb_build.wikitext.templates import is_quotation, render_template

LEAD_END = "\f"

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FORMULAS = ("math", "chem", "ce")
_NO_TEXT = (
    "ref|references|score|timeline|graph|hiero|source|syntaxhighlight|pre|"
    "mapframe|templatedata|includeonly|style|script"
)
_ELEMENT = r"<({})(?:\s[^<>]*+)?(?<!/)>((?:[^<]++|<(?!/?\1[\s>]))*+)</\1\s*>"
_NOT_WIKITEXT = re.compile(_ELEMENT.format("|".join([_NO_TEXT, *_FORMULAS])), re.IGNORECASE)
_SET_ASIDE = re.compile(_ELEMENT.format("gallery|imagemap|table"), re.IGNORECASE)
_NOWIKI = re.compile(_ELEMENT.format("nowiki"), re.IGNORECASE)
_AS_ENTITIES = {ord(character): f"&#{ord(character)};" for character in "[]{}<>|'="}
_BRACES = re.compile(r"\{\{|\}\}|\n[ :]*+\{\||\n *+\|\}(?!\})")
_LINE_BREAK = re.compile(r"<(?:br|/?p|/?li|/?div|/?blockquote)\b[^<>]*+>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]*+>")
_QUOTES = re.compile(r"'''''|'''(?!')|''(?!')")
_SWITCH = re.compile(r"__[A-Z]++__")
_HEADING = re.compile(r"\n=[^\n]*")
_NOT_PROSE = re.compile(r"\n(?:[:|!]|----)[^\n]*")
_LIST_ITEM = re.compile(r"\n[*#;][*#;: ]*+([^\n]*)")
_EMPTIED_BRACKET = re.compile(r"\((?:[ ,;]++(\))?|(\)))")
_SPACES = re.compile(r"  +")
_BLANK_LINES = re.compile(r"\n(?!\n(?![ \n]))[ \n]++")
_INNER_LINK = re.compile(r"\[\[[^\[\]{}<>\n]++\]\]\w*")


class CutText(NamedTuple):
    prose: str
    """Paragraphs with links and entities left in; `LEAD_END` stands for the first heading."""
    asides: str
    """The links of templates, tables and captions, with spaces between them."""
    templates: list[str]


def cut_markup(wikitext: str, site: Site) -> CutText:
    asides: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        asides.append(found[0])
        return ""

    text = "\n" + wikitext
    if "<" in text:
        text = _NOT_WIKITEXT.sub(_formula_or_nothing, _COMMENT.sub("", text))
        text = _NOWIKI.sub(lambda found: found[2].translate(_AS_ENTITIES), text)
        text = _SET_ASIDE.sub(set_aside, text)
    text, templates = _cut_braces(text) if "{" in text else (text, [])
    text = _media_link(site).sub(set_aside, text) if "[" in text else text
    if "<" in text:
        text = _TAG.sub("", _LINE_BREAK.sub(" ", text)).replace("<", "&lt;")
    # Python finds one character many times as fast as a pattern does, so that is asked first.
    text = _QUOTES.sub("", text) if "'" in text else text
    text = _SWITCH.sub("", text) if "_" in text else text
    text = text.replace("&nbsp;", " ") if "&" in text else text
    if "=" in text:
        text = _HEADING.sub("\n\n", _HEADING.sub(LEAD_END, text, count=1))
    text = _LIST_ITEM.sub(_as_paragraph, _NOT_PROSE.sub(set_aside, text))
    links = _INNER_LINK.findall(_QUOTES.sub("", "\n".join(asides + templates)))
    return CutText(_tidied(text), " ".join(links), templates)


def _tidied(text: str) -> str:
    """Without the gaps that the cuts have left."""
    text = _EMPTIED_BRACKET.sub(lambda found: "" if found.lastindex else "(", text)
    text = _SPACES.sub(" ", text) if "  " in text else text
    text = text.replace(" ,", ",")
    if " )" in text:
        text = text.replace("; )", ")").replace(", )", ")")
    text = _BLANK_LINES.sub(lambda found: "\n\n" if "\n" in found[0][1:] else "\n", text)
    return text.strip(" \n")


def _formula_or_nothing(element: re.Match[str]) -> str:
    is_formula = element[1].lower() in _FORMULAS
    return render_formula(element[2]).translate(_AS_ENTITIES) if is_formula else ""


def _as_paragraph(item: re.Match[str]) -> str:
    return f"\n\n{item[1]}\n"


def _cut_braces(text: str) -> tuple[str, list[str]]:
    """The text outside templates and tables, and the outermost of those."""
    outermost: list[tuple[int, int]] = []
    templates: list[int] = []
    tables: list[int] = []
    for brace in _BRACES.finditer(text):
        kind = brace[0][-2:]
        if kind == "{{":
            templates.append(brace.start())
        elif kind == "{|":
            if not templates:
                tables.append(brace.start())
        elif opened := templates if kind == "}}" else [] if templates else tables:
            start = opened.pop()
            while outermost and outermost[-1][0] > start:
                outermost.pop()
            outermost.append((start, brace.end()))
    if tables:
        # Templates such as {{end}} close many tables, so an open one ends at the next heading.
        heading = _HEADING.search(text, tables[0])
        outermost = sorted([*outermost, (tables[0], heading.start() if heading else len(text))])
    kept, blocks, position = [], [], 0
    # A quotation above the subject's name, which is in bold, would be read as its definition.
    subject = text.find("'''")
    for start, end in outermost:
        if start < position:
            position = max(position, end)
            continue
        is_epigraph = start < subject and is_quotation(text[start:end])
        shown = "" if is_epigraph else render_template(text[start:end])
        kept += [text[position:start], shown]
        if not shown:
            blocks.append(text[start:end])
        position = end
    return "".join([*kept, text[position:]]).replace("{{", "").replace("}}", ""), blocks


@cache
def _media_link(site: Site) -> re.Pattern[str]:
    """A file with its caption. The extension gives away aliases that siteinfo does not list."""
    names = "|".join(map(re.escape, sorted(site.file_namespaces | site.category_namespaces)))
    opening = rf"(?: ?(?:{names}) ?:|\w++:[^\[\]|\n]{{1,240}}\.(?:jpe?g|png|svg|gif)\b)"
    caption = r"(?:[^\[\]]++|\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\])*+"
    return re.compile(rf"\[\[{opening}{caption}\]\]", re.IGNORECASE)
