"""Candidate mentions as columns of arrays: all that scoring a pair needs to know of each."""

from dataclasses import dataclass

import numpy as np

from coref.model.surface import Surface
from textcore.text.spans import WordSpan


@dataclass(frozen=True)
class MentionTable:
    """One row a mention, in text order, the longer first. Positions count in the whole text."""

    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    sentence: np.ndarray
    speaker: np.ndarray
    quote: np.ndarray
    """[mentions, 2]: the quotation that holds the head, or -1."""
    family: np.ndarray
    """The pronoun family of a one-word mention, else 0."""
    head_key: np.ndarray
    string_key: np.ndarray
    acronym_key: np.ndarray
    bag: np.ndarray
    """[mentions, BAG_SIZE]: keys of content words, padded with 0."""
    head_state: np.ndarray
    mean_state: np.ndarray
    """Both [mentions, encoder width] and of length one: the encoder's own sense of likeness."""
    vector: np.ndarray
    """[mentions, width]: the paper's g."""
    attributes: np.ndarray
    """[mentions, all attribute values]: probabilities, in the order of `ATTRIBUTES`."""
    span_logits: np.ndarray
    """[mentions, channels]"""

    @classmethod
    def of(
        cls,
        surface: Surface,
        offset: int,
        spans: np.ndarray,
        heads: np.ndarray,
        *,
        lowest: np.ndarray,
        highest: np.ndarray,
        **learned: np.ndarray,
    ) -> "MentionTable":
        """`spans` and `heads` count from `offset`, as do the states of the two encoder layers."""
        sums = [lowest[start:end].sum(axis=0) for start, end in spans.tolist()]
        states = {"head_state": _unit(highest[heads]), "mean_state": _unit(np.array(sums))}
        spans, heads = spans + offset, heads + offset
        strings = np.array(list(map(surface.strings, spans.tolist())))
        return cls(
            start=spans[:, 0],
            end=spans[:, 1],
            head=heads,
            sentence=surface.sentence[heads],
            speaker=surface.speaker[heads],
            quote=surface.quote[heads],
            family=surface.family[heads] * (spans[:, 1] - spans[:, 0] == 1),
            head_key=surface.key[heads],
            string_key=strings[:, 0],
            acronym_key=strings[:, 1],
            bag=strings[:, 2:],
            **states,
            **learned,
        )

    def __len__(self) -> int:
        return len(self.start)

    def spans(self) -> list[WordSpan]:
        return list(map(WordSpan, zip(self.start.tolist(), self.end.tolist(), strict=True)))

    def select(self, index: np.ndarray | list[int] | slice) -> "MentionTable":
        return MentionTable(**{name: column[index] for name, column in vars(self).items()})

    @classmethod
    def join(cls, tables: list["MentionTable"]) -> "MentionTable":
        columns = {name: [vars(table)[name] for table in tables] for name in vars(tables[0])}
        return cls(**{name: np.concatenate(parts) for name, parts in columns.items()})


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.vecdot(rows, rows))[:, None], 1e-12)
