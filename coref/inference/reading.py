"""Runs the ranker over a text of any length, one passage at a time, in linear time and memory."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from coref.analysis import Analysis
from coref.inference.backend import Backend, Proposal, Stretch
from coref.inference.layers import sigmoid
from coref.inference.memory import Memory
from coref.mentions import FoundMention
from coref.model.candidates import best_spans, text_order
from coref.model.config import (
    ATTRIBUTE_COLUMNS,
    ATTRIBUTES,
    CHANNELS,
    GIVEN_LOGIT,
    NAME_CHANNEL,
    proposing_channels,
)
from coref.model.surface import Surface
from coref.model.table import MentionTable
from coref.options import LINKING_SCHEMES, SCHEMES
from textcore.text.spans import WordSpan
from textcore.text.words import Words

_PASSAGE_WORDS = 1200
_SURE = 0.9
_FAINTEST_NAME = 0.02
_HOPELESS = -1.7
"""Spans with a lower logit cost every later step time, and change no figure on news.dev."""


@dataclass(frozen=True)
class Request:
    words: Words
    speakers: Sequence[str | None] | None = None
    """One a word."""
    mentions: Sequence[WordSpan] | None = None
    """These replace the search for mentions."""


def analyze(
    ranker: Backend, requests: Sequence[Request], states: Iterable[np.ndarray], scheme: str
) -> list[Analysis]:
    """`states` yields the encoder's word states for one window after another, through all texts."""
    windows = iter(states)
    proposals = ranker.propose(s for request in requests for s in _stretches(request, windows))
    return [_analysis(ranker, request, proposals, scheme) for request in requests]


def _analysis(
    ranker: Backend, request: Request, proposals: Iterator[Proposal], scheme: str
) -> Analysis:
    memory, wanted = Memory(), sorted(set(request.mentions or []))
    mentions: list[FoundMention] = []
    names: dict[WordSpan, float] = {}
    tags: list[str] = []
    kept = ranker.config.max_antecedents
    antecedents = [np.zeros((0, kept), np.int32)]
    scores, pair_logits = [np.zeros((0, kept), np.float32)], [np.zeros((0, kept), np.float32)]
    while (offset := len(tags)) < len(request.words):
        proposal = next(proposals)
        spans, logits = proposal.spans, proposal.logits
        names.update(_names(spans + offset, logits))
        tags += proposal.tags
        if request.mentions is None:
            rows = best_spans(spans, logits, scheme, ranker.config)
            if scheme not in LINKING_SCHEMES:
                # A scheme with singletons decides on mentions first, and links only those.
                rows = rows[logits[rows, SCHEMES.index(scheme)] > -0.5]
            elif scheme == "news":
                rows = rows[logits[rows][:, proposing_channels(scheme)].max(axis=1) > _HOPELESS]
            spans, logits = spans[rows], logits[rows]
        else:
            here = wanted[len(mentions) : bisect_left(wanted, (len(tags), 0))]
            spans = np.array(here, np.intp).reshape(-1, 2) - offset
            spans = spans[text_order(spans)]
            logits = np.full((len(spans), len(CHANNELS)), GIVEN_LOGIT, np.float32)
        if not len(spans):
            continue
        table = ranker.describe(proposal.passage, spans, logits)
        found = _found_mentions(table, scheme)
        context, indices = memory.recall(table)
        scored = ranker.score_antecedents(context, len(table), scheme)
        antecedents.append(_padded(indices[scored.rows], kept, 0))
        scores.append(_padded(scored.scores, kept, -np.inf))
        pair_logits.append(_padded(scored.pair_logits, kept, -np.inf))
        if len(tags) < len(request.words):
            memory.remember(table, found)
        mentions += found
    return Analysis(
        words=request.words,
        scheme=scheme,
        mentions=mentions,
        antecedents=np.concatenate(antecedents),
        scores=np.concatenate(scores),
        pair_logits=np.concatenate(pair_logits),
        names=names,
        tags=tags,
        speakers=request.speakers,
    )


def _stretches(request: Request, windows: Iterator[np.ndarray]) -> Iterator[Stretch]:
    """Joins the text's windows into passages that cut through no given mention."""
    surface, size = Surface(request.words, request.speakers), len(request.words)
    inner_gaps = {gap for start, end in request.mentions or [] for gap in range(start + 1, end)}
    offset = end = 0
    pending: list[np.ndarray] = []
    while end < size:
        pending.append(next(windows))
        end += len(pending[-1])
        if end == size or (end - offset >= _PASSAGE_WORDS and end not in inner_gaps):
            yield Stretch(np.concatenate(pending), surface, offset)
            offset, pending = end, []


def _names(spans: np.ndarray, logits: np.ndarray) -> dict[WordSpan, float]:
    chances = sigmoid(logits[:, NAME_CHANNEL])
    likely = chances > _FAINTEST_NAME
    found = zip(spans[likely].tolist(), chances[likely].tolist(), strict=True)
    return {WordSpan((start, end)): chance for (start, end), chance in found}


def _found_mentions(table: MentionTable, scheme: str) -> list[FoundMention]:
    columns: dict[str, list] = {"span": table.spans(), "head": table.head.tolist()}
    for name in ("kind", "entity_type", "gender", "number", "role"):
        chances = table.attributes[:, ATTRIBUTE_COLUMNS[name]]
        needed = _SURE if name in ("gender", "number") else 0
        best = zip(chances.max(axis=1).tolist(), chances.argmax(axis=1).tolist(), strict=True)
        columns[name] = [
            ATTRIBUTES[name][index] if sure >= needed else None for sure, index in best
        ]
    types = table.attributes[:, ATTRIBUTE_COLUMNS["entity_type"]]
    columns["type_probability"] = types.max(axis=1).tolist()
    columns["categories"] = list(
        map(tuple, table.attributes[:, ATTRIBUTE_COLUMNS["category"]].tolist())
    )
    columns["speaking"] = table.attributes[:, ATTRIBUTE_COLUMNS["speech"]][:, 1].tolist()
    logits = table.span_logits[:, proposing_channels(scheme)]
    columns["probability"] = sigmoid(logits.max(axis=1)).tolist()
    columns["in_scheme"] = sigmoid(logits[:, 0]).tolist()
    rows = zip(*columns.values(), strict=True)
    return [FoundMention(**dict(zip(columns, row, strict=True))) for row in rows]


def _padded(values: np.ndarray, width: int, filler: float) -> np.ndarray:
    padded = np.full((len(values), width), filler, values.dtype)
    padded[:, : values.shape[1]] = values
    return padded
