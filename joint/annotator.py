"""The public entry point: text in, entities out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from coref.options import METHODS
from indexes.knowledge_base import KnowledgeBase
from indexes.locate import find_kb
from joint.document import Document
from joint.pipeline.models import Models
from joint.pipeline.run import run_pipeline
from joint.pipeline.settings import LINKERS, Settings
from joint.pipeline.text import DocumentId, Text
from textcore.batches import in_batches
from textcore.errors import CoreflinkError
from textcore.garbage import cycles_ignored
from textcore.text.formats import ARTICLE, HTML_FORMATS
from textcore.text.layout.web_pages import page_details
from textcore.text.spans import CharSpan, WordSpan
from textcore.text.words import join_words

MAX_CHARACTERS = 5_000_000
# A few seconds of work: enough to fill batches, and little to wait for or to lose.
BATCH_CHARACTERS = 30_000
BATCH_DOCUMENTS = 256
Item = tuple[DocumentId, str] | tuple[DocumentId, str, str]
"""An id and a text, and perhaps the text's own input format."""
Spans = Sequence[tuple[int, int]]
Speakers = Sequence[str | None] | None


class Annotator:
    """Groups a text's mentions and links each group. docs/python-api.md describes the settings.

    Models load on first use. One instance serves one thread at a time.
    """

    def __init__(
        self,
        kb: str | Path | None = None,
        *,
        linker: str = "auto",
        coref: bool = True,
        links: bool = True,
        concepts: bool = False,
        singletons: bool = False,
        threshold: float | None = None,
        explain: bool = False,
        method: str = "entity",
        model: str | Path | None = None,
        scorers: str | Path | None = None,
        device: str = "auto",
        whole_page: bool = False,
    ) -> None:
        for value, choices in ((linker, LINKERS), (method, METHODS)):
            if value not in choices:
                raise CoreflinkError(f"{value!r} is not one of {', '.join(choices)}")
        if threshold is not None and not 0 <= threshold <= 1:
            raise CoreflinkError(f"the threshold must lie between 0 and 1, not {threshold}")
        self.kb = KnowledgeBase(find_kb(Path(kb) if kb else None)) if links else None
        if self.kb and linker == "auto" and self.kb.manifest.language not in ("en", "simple"):
            # The neural models read English only.
            linker, coref = "tagme", False
        self._models = Models(
            knowledge_base=self.kb,
            coref_model=model or None,
            method=method,
            scorers_folder=Path(scorers) if scorers else None,
            device=device,
        )
        self._html_format = "html" if whole_page else ARTICLE
        self._settings = Settings(
            linker=linker if links else None,
            find_mentions=coref or not links or linker == "auto",
            coref=coref,
            concepts=concepts,
            singletons=singletons,
            threshold=threshold,
            explain=explain,
        )

    def annotate(self, text: str, *, id: DocumentId = None, input_format: str = "text") -> Document:
        return next(self.annotate_many([(id, text, input_format)]))

    def annotate_many(
        self, items: Iterable[str | Item], *, input_format: str = "text"
    ) -> Iterator[Document]:
        """In input order, reading one batch ahead. Each result equals that of `annotate`."""
        if isinstance(items, str):
            raise CoreflinkError("annotate_many takes many texts; for one, call annotate")
        for batch in batches_of_texts(_checked(item, input_format) for item in items):
            yield from map(_with_page_details, self._annotate_batch(batch))

    def annotate_tokens(
        self,
        sentences: Sequence[Sequence[str]],
        *,
        speakers: Speakers = None,
        mentions: Spans | None = None,
        id: DocumentId = None,
    ) -> Document:
        """`speakers` has one value a sentence. `mentions` count words through the whole text."""
        if any(isinstance(s, str) or not all(map(str.strip, s)) for s in sentences):
            raise CoreflinkError("each sentence must be a list of tokens, none of them blank")
        words = join_words(sentences)
        _check(words.text, id)
        _check_spans(mentions or [], len(words), "words")
        if speakers is not None:
            if len(speakers) != len(sentences):
                raise CoreflinkError(f"{len(speakers)} speakers for {len(sentences)} sentences")
            speakers = [
                who for who, tokens in zip(speakers, sentences, strict=True) for _ in tokens
            ]
        given = None if mentions is None else [WordSpan((start, end)) for start, end in mentions]
        singletons = self._settings.singletons or given is not None
        settings = replace(self._settings, find_mentions=True, singletons=singletons)
        texts = [Text(id, words.text, words, speakers, given)]
        return run_pipeline(texts, self._models, settings)[0].document

    def link_spans(
        self, text: str, spans: Spans, *, id: DocumentId = None, input_format: str = "text"
    ) -> Document:
        """One mention for each of the given spans of code points, linked or not."""
        _check(text, id)
        _check_spans(spans, len(text), "characters")
        given = sorted({CharSpan((start, end)) for start, end in spans})
        # ELQ finds spans of its own, so `auto` stands in for it.
        linker = "auto" if self._settings.linker == "elq" else self._settings.linker
        settings = replace(self._settings, linker=linker, find_mentions=linker == "auto")
        texts = [Text(id, text, spans=given, input_format=input_format)]
        return run_pipeline(texts, self._models, settings)[0].document

    @cycles_ignored()
    def _annotate_batch(self, batch: Sequence[Item]) -> list[Document]:
        results = run_pipeline(list(map(self._as_text, batch)), self._models, self._settings)
        return [result.document for result in results]

    def _as_text(self, item: Item) -> Text:
        given = item[-1] if len(item) > 2 else "text"
        input_format = self._html_format if given in HTML_FORMATS else given
        return Text(item[0], item[1], input_format=input_format)


def batches_of_texts(items: Iterable[Item]) -> Iterator[list[Item]]:
    least = BATCH_CHARACTERS // BATCH_DOCUMENTS
    return in_batches(items, lambda item: max(len(item[1]), least), BATCH_CHARACTERS)


def _checked(item: str | Item, input_format: str) -> Item:
    document_id, text, *own_format = (None, item) if isinstance(item, str) else item
    _check(text, document_id)
    return document_id, text, own_format[0] if own_format else input_format


def _with_page_details(document: Document) -> Document:
    is_html = document.input_format in HTML_FORMATS
    return replace(document, meta=page_details(document.text)) if is_html else document


def _check(text: str, document_id: DocumentId) -> None:
    name = "the text" if document_id is None else document_id
    if not isinstance(text, str):
        raise CoreflinkError(f"{name} must be a str, not {type(text).__name__}")
    if len(text) > MAX_CHARACTERS:
        raise CoreflinkError(f"{name} has over {MAX_CHARACTERS:,} characters; split it up")


def _check_spans(spans: Spans, size: int, unit: str) -> None:
    for start, end in spans:
        if not 0 <= start < end <= size:
            raise CoreflinkError(f"the span ({start}, {end}) is not within the {size} {unit}")
