"""The span ranker's forward pass. Each method gives what its twin in `coref.model` gives."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from coref.inference.antecedents import score_antecedents
from coref.inference.backend import Antecedents, Proposal, Stretch
from coref.inference.kernels import gelu
from coref.inference.layers import Layers, relu, softmax_in_runs
from coref.model.candidates import all_spans
from coref.model.config import (
    ATTRIBUTE_COLUMNS,
    CHECKPOINT_KIND,
    TAGS,
    WIDTH_EDGES,
    RankerConfig,
)
from coref.model.surface import Surface
from coref.model.table import MentionTable
from textcore.batches import in_batches
from textcore.checkpoint import load_checkpoint
from textcore.devices import wants_int8
from textcore.tensors import Tensors

_BATCH_WORDS = 400
"""Short texts go through a layer one after another, while its weights are in the cache."""
_SPANS_AT_ONCE = 512
"""So few that their hidden states stay in the processor's cache."""
_ATTRIBUTE_RUNS = np.array([(c.start, c.stop - c.start) for c in ATTRIBUTE_COLUMNS.values()]).T


@dataclass(frozen=True)
class Passage:
    """A stretch of a text, from the word at `offset` on."""

    surface: Surface
    offset: int
    encoded: np.ndarray
    """[words, layers * encoder width], standardised."""
    words: np.ndarray
    """[words, width], after the recurrent layer."""


class Ranker:
    def __init__(self, config: RankerConfig, tensors: Tensors, *, int8: bool = False) -> None:
        self.config, self.layers = config, Layers(tensors, int8=int8)
        recurrent = self.layers.under("recurrent")
        self._recurrent = list(map(recurrent.recurrent, range(config.recurrent_layers)))

    @classmethod
    def load(cls, folder: Path) -> "Ranker":
        checkpoint = load_checkpoint(folder, CHECKPOINT_KIND)
        config = RankerConfig.from_saved(checkpoint.config)
        return cls(config, checkpoint.tensors, int8=wants_int8())

    def propose(self, stretches: Iterable[Stretch]) -> Iterator[Proposal]:
        for batch in in_batches(stretches, lambda each: len(each.states), _BATCH_WORDS):
            passages = [self.read(*stretch) for stretch in batch]
            yield from [Proposal(p, self.tags(p), *self.score_spans(p)) for p in passages]

    def score_antecedents(self, table: MentionTable, count: int, scheme: str) -> Antecedents:
        return score_antecedents(self.layers.under("scorer"), self.config, table, count, scheme)

    def read(self, states: np.ndarray, surface: Surface, offset: int = 0) -> Passage:
        layers = self.layers
        encoded = states - layers["state_mean"]
        encoded *= layers["state_scale"]
        shapes = layers["shapes.weight"][surface.shapes[offset : offset + len(states)]]
        words = layers.norm(
            "input_norm", layers.linear("project", encoded) + 3 * shapes.sum(axis=1)
        )
        context = words
        for recurrent in self._recurrent:
            context = recurrent(context)
        if self.config.recurrent_width:
            context = layers.linear("narrow", context)
        return Passage(surface, offset, encoded, 0.7 * words + 2 * context)

    def tags(self, passage: Passage) -> list[str]:
        logits = self.layers.linear("tagger", passage.words)[:, : len(TAGS)]
        return [TAGS[best] for best in logits.argmax(axis=1).tolist()]

    def score_spans(self, passage: Passage) -> tuple[np.ndarray, np.ndarray]:
        """All spans [spans, 2], counted from the passage's start, and their [spans, channels]."""
        layers, width = self.layers.under("proposer"), self.config.span_width
        ends = passage.surface.sentence_end[passage.offset : passage.offset + len(passage.words)]
        spans = all_spans(ends - passage.offset, self.config.max_span_words)
        parts = layers.linear("parts", passage.words)
        first, last, inside = (parts[:, at * width : (at + 1) * width] for at in range(3))
        middle = (parts.shape[1] + 3 * width) // 2
        left, right = parts[:, 3 * width : middle].copy(), parts[:, middle:].copy()
        running = 0.1 * inside.cumsum(axis=0)
        first, last, logits = first - running, last + running, []
        for start in range(0, len(spans), _SPANS_AT_ONCE):
            firsts, lasts = (spans[start : start + _SPANS_AT_ONCE] - [0, 1]).T
            hidden = first.take(firsts, axis=0)
            hidden += last.take(lasts, axis=0)
            hidden += layers["widths.weight"].take(lasts - firsts, axis=0)
            product = left.take(firsts, axis=0) * right.take(lasts, axis=0)
            logits.append(
                layers.linear("output", relu(hidden)) + product @ layers["product.weight"].T
            )
        return spans, np.concatenate(logits)

    def describe(self, passage: Passage, spans: np.ndarray, logits: np.ndarray) -> MentionTable:
        layers, words, (starts, ends) = self.layers.under("describer"), passage.words, spans.T
        bounds = np.hstack([words[starts], words[ends - 1]])
        queries, keys = layers.linear("queries", bounds), layers.linear("keys", words)
        queries /= queries.shape[1] ** 0.5
        sizes = ends - starts
        firsts, owner = sizes.cumsum() - sizes, np.arange(len(spans)).repeat(sizes)
        inside = np.arange(len(owner)) + (starts - firsts)[owner]
        scores = np.vecdot(keys[inside, 1:], queries[owner]) + keys[inside, 0]
        attention = np.zeros((len(spans), len(words)), np.float32)
        attention[owner, inside] = softmax_in_runs(scores, firsts, sizes)
        heads, attended = attention.argmax(axis=1), words[starts]
        for row in np.flatnonzero(sizes > 1).tolist():
            own = slice(starts[row], ends[row])
            attended[row] = attention[row, own] @ words[own]
        x = layers.linear("combine", np.hstack([bounds, attended]))
        x += layers["widths.weight"][np.digitize(ends - starts, WIDTH_EDGES)]
        vector = layers.norm("norm", gelu(x))
        scores, size = layers.linear("attributes", vector), self.config.encoder_width
        return MentionTable.of(
            passage.surface,
            passage.offset,
            spans,
            heads,
            lowest=passage.encoded[:, :size],
            highest=passage.encoded[:, -size:],
            vector=vector,
            attributes=softmax_in_runs(scores, *_ATTRIBUTE_RUNS),
            span_logits=logits,
        )
