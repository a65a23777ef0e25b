"""Scores every span of a passage, and keeps the likeliest that do not cross."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from coref.model.config import CHANNELS, RankerConfig
from coref.model.layers import Dropout, rows, small_embedding

_PRODUCT_WIDTH = 64
_LOWEST_LOGIT = -3.5


@dataclass(frozen=True)
class SpanScores:
    """All spans of a passage, by start and then width. Positions count from the passage's start."""

    spans: Tensor
    """[spans, 2], end exclusive."""
    logits: Tensor
    """[spans, channels]"""

    def find(self, wanted: Tensor) -> Tensor:
        """The row of each wanted span, or -1 if it is too wide or leaves its sentence."""
        first = torch.searchsorted(self.spans[:, 0].contiguous(), wanted[:, 0].contiguous())
        row = (first + wanted[:, 1] - wanted[:, 0] - 1).clamp(max=len(self.spans) - 1)
        return torch.where((self.spans[row] == wanted).all(dim=1), row, -1)

    def best(self, channels: list[int], limit: int) -> Tensor:
        """The rows of at most `limit` spans, none crossing a better one."""
        scores = self.logits.detach()[:, channels].amax(dim=1)
        likely = torch.nonzero(scores > _LOWEST_LOGIT)[:, 0]
        likely = likely[scores[likely].argsort(descending=True, stable=True)][: 4 * limit]
        size = int(self.spans[-1, 1]) + 1
        furthest_end, earliest_start = [0] * size, [size] * size
        kept: list[int] = []
        for row, (start, end) in zip(likely.tolist(), self.spans[likely].tolist(), strict=True):
            if end - start > 1 and (
                max(furthest_end[start + 1 : end]) > end
                or min(earliest_start[start + 1 : end]) < start
            ):
                continue
            furthest_end[start] = max(furthest_end[start], end)
            earliest_start[end] = min(earliest_start[end], start)
            kept.append(row)
            if len(kept) == limit:
                break
        return self.spans.new_tensor(kept)


class SpanProposer(nn.Module):
    """logits(i, j) = W relu(first_i + last_j + Σ inside_t + width) + V (left_i ∘ right_j)"""

    def __init__(self, config: RankerConfig) -> None:
        super().__init__()
        self.max_words = config.max_span_words
        self.sizes = [config.span_width] * 3 + [_PRODUCT_WIDTH] * 2
        self.dropout = Dropout(config.dropout)
        self.parts = nn.Linear(config.width, sum(self.sizes))
        self.widths = small_embedding(self.max_words, config.span_width)
        self.output = nn.Linear(config.span_width, len(CHANNELS))
        self.product = nn.Linear(_PRODUCT_WIDTH, len(CHANNELS), bias=False)
        nn.init.constant_(self.output.bias, -4.0)

    def forward(self, words: Tensor, sentence_ends: np.ndarray) -> SpanScores:
        """words: [words, width]; sentence_ends: [words], where each word's sentence ends."""
        room = torch.as_tensor(sentence_ends, device=words.device).clamp(max=len(words))
        room = room - torch.arange(len(words), device=words.device)
        steps = torch.arange(self.max_words, device=words.device)
        firsts, extents = torch.nonzero(steps < room[:, None]).unbind(dim=1)
        lasts = firsts + extents
        first, last, inside, left, right = self.parts(self.dropout(words)).split(self.sizes, dim=1)
        running = 0.1 * inside.cumsum(dim=0)
        hidden = rows(first - running, firsts) + rows(last + running, lasts)
        hidden = torch.relu(hidden + rows(self.widths.weight, extents))
        logits = self.output(hidden) + self.product(rows(left, firsts) * rows(right, lasts))
        return SpanScores(torch.stack([firsts, lasts + 1], dim=1), logits)
