"""The builder's compiled loops must give what the spotter's numpy ones give."""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from indexes.phrases import list_spans, split_pieces
from kb_build.compiled import hash_pieces, likely_spans

PARTS = ["Ann", "U.S.", "O’Brien", "AT&T", "1,000", "ß", "é", "e\u0301", "東京", "\u00ad", "#", "𝔸"]
GAPS = [" ", ", ", ". ", "\n\n", " (", "'s ", "-", "\0"]
texts = st.lists(st.sampled_from(PARTS + GAPS) | st.text(max_size=3), max_size=40).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=150)


@seeded
@given(texts)
@example("a" * 300 + " " + "ß" * 200)
def test_pieces_are_the_same(text):
    ours, theirs = split_pieces(text, hash_pieces), split_pieces(text)
    for name, column in vars(theirs).items():
        assert getattr(ours, name).tolist() == column.tolist()


@seeded
@given(texts)
def test_likely_spans_are_the_allowed_ones_whose_bit_is_set(text):
    pieces, present = split_pieces(text), np.random.default_rng(0).random(64) < 0.5
    spans, table = list_spans(pieces), np.packbits(present, bitorder="little")
    extras, firsts = np.nonzero(spans.allowed & present[spans.key >> np.uint64(58)])
    expected = firsts, firsts + extras, spans.key[extras, firsts], spans.punctuation[extras, firsts]
    found = likely_spans(pieces.hash, pieces.gap, pieces.can_start, pieces.can_end, table)
    assert sorted(zip(*found, strict=True)) == sorted(zip(*expected, strict=True))
