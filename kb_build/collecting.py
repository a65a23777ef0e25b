"""The rows of one part: what its pages show of themselves, and their links."""

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from indexes.phrases import MAX_PIECES, normalise_many
from indexes.traits import inference
from kb_build.compiled import hash_pieces
from kb_build.page_kinds import is_marked_as_disambiguation, is_set_index, kind_by_title
from kb_build.pages import Page
from kb_build.parts import Part
from kb_build.site import Site
from kb_build.traits.subject import Traits, read_traits, short_title
from kb_build.wikitext.article import Rendered, parse_wikitext
from kb_build.wikitext.brackets import PathologicalPageError


class Collected:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._pages: list[dict] = []
        self._links = _Links()
        self._texts: dict[int, str] = {}
        self._skipped: list[str] = []

    def add(self, place: int, page: Page) -> None:
        row: dict = {"page": place, "page_id": page.id, "title": page.title}
        row["title_hash"] = xxh3_64_intdigest(page.title.encode())
        self._pages.append(row)
        if page.redirect:
            target = self._site.resolve(page.redirect)
            row["kind"] = "redirect"
            row["target"] = xxh3_64_intdigest(target.encode()) if isinstance(target, str) else None
            return
        row["kind"] = kind_by_title(page.title)
        try:
            article = parse_wikitext(page.wikitext, self._site)
        except PathologicalPageError as error:
            self._skipped.append(f"{page.title} ({error})")
            return
        row["marked"] = is_marked_as_disambiguation(page.title, page.wikitext, article, self._site)
        if is_set_index(article, self._site):
            row["kind"] = "set index"
        if row["kind"] == "set index":
            return
        traits = read_traits(page.title, page.wikitext, article, self._site)
        row.update(zip(Traits._fields, traits, strict=True), types=" ".join(traits.types))
        row["in_doubt"] = _may_be_in_doubt(page.title, traits)
        if article.prose.links:
            self._links.add(place, article.prose, in_prose=True)
            self._texts[place] = article.prose.text
        if article.asides.links:
            self._links.add(place, article.asides, in_prose=False)

    def write(self, part: Part) -> None:
        titles = [row["title"] for row in self._pages]
        for prefix, names in (("", titles), ("short_", list(map(short_title, titles)))):
            phrases = normalise_many(names, hash_pieces)
            for column in ("key", "punctuation"):
                name = prefix + column
                for row, value in zip(self._pages, getattr(phrases, column).tolist(), strict=True):
                    row[name] = value
        links = self._links.columns()
        part.write(pages=self._pages, links=links, texts=self._texts, skipped=self._skipped)


def _may_be_in_doubt(title: str, traits: Traits) -> bool:
    """Whether it is a name is not known yet, and a name leaves the more doubt."""
    page = inference.Page(title, traits.description, traits.types, True, traits.gender)
    return inference.is_in_doubt(page, inference.stated_category(page))


class _Links:
    """Kept by column, so that a link costs few steps in Python."""

    def __init__(self) -> None:
        self._texts: list[tuple[int, bool, int]] = []
        self._starts: list[int] = []
        self._stops: list[int] = []
        self._titles: list[str] = []
        self._labels: list[str] = []
        self._mid_sentence: list[bool] = []

    def add(self, place: int, rendered: Rendered, *, in_prose: bool) -> None:
        text, links = rendered
        self._texts.append((place, in_prose, len(links)))
        starts, stops, titles = zip(*links, strict=True)
        self._starts += starts
        self._stops += stops
        self._titles += titles
        self._labels += [text[start:end] for start, end, _ in links]
        self._mid_sentence += [start > 1 and text[start - 2].islower() for start in starts]

    def columns(self) -> dict[str, NDArray]:
        pages, flags, counts = np.array(self._texts, np.int64).reshape(-1, 3).T
        in_prose = flags.repeat(counts) > 0
        stops, titles = np.array(self._stops, np.int32), self._titles
        for at, label in enumerate(self._labels):
            if label.endswith(("'s", "’s")) and "'s" not in titles[at]:
                self._labels[at] = label[:-2]
                stops[at] -= 2
        labels = normalise_many(self._labels, hash_pieces)
        return {
            "page": pages.repeat(counts),
            "target": np.fromiter(map(xxh3_64_intdigest, map(str.encode, titles)), np.uint64),
            "start": np.array(self._starts, np.int32),
            "stop": stops,
            "in_prose": in_prose,
            "mid_sentence": in_prose & np.array(self._mid_sentence, np.bool_),
            "key": np.where(labels.pieces <= MAX_PIECES, labels.key, 0),
            "punctuation": labels.punctuation,
            "capitalised": labels.capitalised,
        }
