"""Three small nets that put contexts, descriptions and pages in one space. They run in numpy.

They are trained to pick a link's page among others drawn from all links, so a dot product
estimates `log p(page | words) / p(page)`: above 0 the words speak for the page, below 0 against it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from el.context.vocabulary import REACH, Ids, PageInputs, Vocabulary
from indexes.catalog import Entity
from indexes.knowledge_base import KnowledgeBase
from indexes.vectors import EntityVectors, Origin, has_vectors
from textcore.checkpoint import load_checkpoint, save_checkpoint
from textcore.tensors import Tensors
from textcore.text.spans import CharSpan

CONTEXT_BAGS = [
    *(slice(at, at + 1) for at in range(REACH - 2, REACH + 2)),
    slice(REACH - 8, REACH + 8),
    slice(None),
]
"""The two words on each side of a name, each by itself; the near words; and all of them."""
VECTOR_WIDTH = 192
_KIND = "context-model"
_REMEMBERED = 50_000

Vectors = NDArray[np.float32]


@dataclass(frozen=True, kw_only=True)
class ContextModel:
    vocabulary: Vocabulary
    tensors: Tensors
    entity_encoder: str | None
    """The fingerprint of the encoder whose stored vectors it learnt to read."""

    @classmethod
    def load(cls, folder: Path) -> "ContextModel":
        saved = load_checkpoint(folder, _KIND)
        vocabulary = Vocabulary(saved.config["words"].split())
        encoder = saved.config["entity_encoder"]
        return cls(vocabulary=vocabulary, tensors=saved.tensors, entity_encoder=encoder)

    def save(self, folder: Path) -> None:
        config = {"entity_encoder": self.entity_encoder, "words": " ".join(self.vocabulary.words)}
        save_checkpoint(folder, _KIND, config, self.tensors, int8=True)

    def contexts(self, text: str, spans: Sequence[CharSpan]) -> Vectors:
        """[spans, width]"""
        ids = self.vocabulary.contexts(text, spans)
        return self._net("context", [self._bag(ids[:, bag]) for bag in CONTEXT_BAGS])

    def descriptions(self, phrases: Iterable[str]) -> Vectors:
        """[phrases, width]; zeros for an empty phrase."""
        ids = self.vocabulary.phrases(phrases)
        return self._net("description", [self._bag(ids)]) * (ids[:, :1] > 0)

    def pages(self, inputs: PageInputs) -> Vectors:
        """[pages, 2, width]: what contexts are compared with, and what descriptions are."""
        bags = [*map(self._bag, (inputs.title, inputs.traits, inputs.definition))]
        # One product a page, so that its keys do not depend on which others are asked for.
        keys = self._net("page", [each[:, None] for each in (*bags, inputs.vector)])
        return keys.reshape(len(keys), 2, keys.shape[-1] // 2)

    def _bag(self, ids: Ids) -> Vectors:
        """The sum of the words' vectors, over the root of their number."""
        counts = (ids > 0).sum(axis=1, keepdims=True, dtype=np.float32).clip(min=1)
        return self.tensors["words.weight"].take(ids.T, axis=0).sum(axis=0) / np.sqrt(counts)

    def _net(self, name: str, inputs: list) -> Vectors:
        weights = self.tensors
        joined = np.concatenate(inputs, axis=-1)
        hidden = joined @ weights[f"{name}.0.weight"].T + weights[f"{name}.0.bias"]
        return hidden.clip(0) @ weights[f"{name}.2.weight"].T + weights[f"{name}.2.bias"]


class ContextReader:
    """A context model over one KB. It reads the KB's vectors if they are of its own encoder."""

    def __init__(self, model: ContextModel, kb: KnowledgeBase) -> None:
        self.model = model
        readable = kb.manifest.entity_encoder == model.entity_encoder
        self._stored = stored_vectors(kb) if readable else None
        self._keys: dict[int, Vectors] = {}

    def keys(self, pages: Sequence[Entity]) -> Vectors:
        """[pages, 2, width], as `ContextModel.pages`."""
        known = self._keys = self._keys if len(self._keys) < _REMEMBERED else {}
        new = {page.id: page for page in pages if page.id not in known}
        if new:
            vectors = vectors_of(self._stored, [*new])
            keys = self.model.pages(self.model.vocabulary.pages([*new.values()], vectors))
            known.update(zip(new, keys, strict=True))
        width = len(self.model.tensors["context.2.bias"])
        return np.array([known[page.id] for page in pages], np.float32).reshape(-1, 2, width)

    def description_fit(self, phrases: Sequence[str], pages: Sequence[Entity]) -> NDArray:
        """How well each phrase describes the page beside it; 0 for an empty phrase."""
        if not any(phrases):
            return np.zeros(len(phrases), np.float32)
        row_of = {phrase: row for row, phrase in enumerate(dict.fromkeys(phrases))}
        vectors = self.model.descriptions(row_of)[[row_of[phrase] for phrase in phrases]]
        return np.einsum("ij,ij->i", vectors, self.keys(pages)[:, 1])


def stored_vectors(kb: KnowledgeBase) -> EntityVectors | None:
    if not kb.manifest.entity_encoder or not has_vectors(kb.path):
        return None
    origin = Origin(
        entity_encoder=kb.manifest.entity_encoder, catalog=kb.manifest.catalog_fingerprint
    )
    origin.check(kb.path)
    return EntityVectors.open(kb.path)


def vectors_of(stored: EntityVectors | None, ids: Sequence[int]) -> Vectors:
    """[ids, VECTOR_WIDTH], with zeros for an entity that has no stored vector."""
    wanted = np.asarray(ids, np.int64)
    vectors = np.zeros((len(wanted), VECTOR_WIDTH), np.float32)
    if stored and (present := wanted < len(stored)).any():
        found = stored.get(wanted[present])[:, :VECTOR_WIDTH]
        # Scaled to about the size of a bag of words.
        vectors[present, : found.shape[1]] = 4 * found
    return vectors
