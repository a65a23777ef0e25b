"""The articles and redirects in a chunk of a dump."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from kb_build.dump import Chunk, DumpError, read_chunk

MAX_ID_DIGITS = 18

_PARSED_AT_ONCE = 1 << 17
"""Bytes of XML. A small tree stays in the processor's cache."""
_REDIRECT = re.compile(r"\s*#REDIRECT\s*:?\s*\[\[([^\]|]+)", re.IGNORECASE)


class Page(NamedTuple):
    id: int
    title: str
    redirect: str | None
    wikitext: str


def read_pages(chunk: Chunk) -> Iterator[Page]:
    """The pages of the main namespace, each in its last revision."""
    xml = read_chunk(chunk)
    try:
        for page in _elements(xml):
            fields = {child.tag: child for child in page}
            if page.tag != "page" or fields["ns"].text != "0":
                continue
            text = next(fields.get("revision", page).iterchildren("text"), None)
            wikitext = "" if text is None else text.text or ""
            redirect = fields["redirect"].get("title") if "redirect" in fields else None
            if not redirect and (found := _REDIRECT.match(wikitext)):
                redirect = found[1]
            title, page_id = fields["title"].text.strip(), fields["id"].text.strip()
            if len(page_id) > MAX_ID_DIGITS:
                raise DumpError(
                    f"{chunk.path} is corrupt: the page {title!r} has an id of over "
                    f"{MAX_ID_DIGITS} digits"
                )
            yield Page(int(page_id), title, redirect, wikitext)
    except etree.XMLSyntaxError as error:
        reason = error.msg.partition(", line")[0].strip()
        raise DumpError(f"{chunk.path} is corrupt: its XML is broken ({reason})") from None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise DumpError(
            f"{chunk.path} has a page with no <title>, <ns> or <id>; export schema 0.10 or 0.11 "
            "is needed"
        ) from None


def _elements(xml: bytes) -> Iterator[etree._Element]:
    parser, start = etree.XMLParser(huge_tree=True, collect_ids=False), 0
    while start < len(xml):
        found = xml.find(b"<page>", start + _PARSED_AT_ONCE)
        end = len(xml) if found < 0 else found
        yield from etree.fromstring(b"<pages>%b</pages>" % xml[start:end], parser)
        start = end
