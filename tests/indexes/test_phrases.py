import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexes.phrases import list_spans, normalise, split_pieces


def spans_of(text):
    pieces = split_pieces(text)
    spans = list_spans(pieces)
    return [
        (text[pieces.start[first] : pieces.end[first + extra]], spans.key[extra, first])
        for extra, first in zip(*np.nonzero(spans.allowed), strict=True)
    ]


def phrases_of(text):
    return {phrase for phrase, _ in spans_of(text)}


@pytest.mark.parametrize(
    "forms",
    [
        ["O'Brien", "O’Brien", "o'brien"],
        ["Café Zürich", "cafe\u0301  zurich", "CAFE\nZURICH"],
        ["Straße", "STRASSE"],
        ["İstanbul", "Istanbul"],
        ["U.S.", "U. S.", "u.s"],
        ["Marks & Spencer", "Marks and Spencer"],
        ["Rolls-Royce", "Rolls Royce", "Rolls–Royce"],
    ],
)
def test_spellings_of_one_phrase_share_a_key(forms):
    assert len(set(normalise(forms).key.tolist())) == 1


def test_different_phrases_have_different_keys():
    phrases = ["US", "U.S.", "C", "C++", "C#", "we'll", "well", "a b", "b a", "ab", "ba", "का", "क"]
    assert len(set(normalise(phrases).key.tolist())) == len(phrases)


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("O’Brien", {"O’Brien"}),
        ("Obama's", {"Obama", "Obama's"}),
        ("AT&T", {"AT&T"}),
        ("U.S.", {"U.S."}),
        ("3.5", {"3.5"}),
        ("#Paris", {"Paris"}),
        ("l'Europe", {"l'Europe", "Europe"}),
        ("St. Louis", {"St.", "Louis", "St. Louis"}),
        ("New. York", {"New", "York"}),
        ("New\r\n\r\nYork", {"New", "York"}),
        ("New\r\nYork", {"New", "York", "New\r\nYork"}),
        ("Mercury (planet)", {"Mercury", "planet"}),
        ("北京", {"北", "京", "北京"}),
        ("", set()),
        (" … ", set()),
    ],
)
def test_spans_keep_to_words_and_sentences(text, phrases):
    assert phrases_of(text) == phrases


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("abIİß é\u0301.,'’&-(\n\r😀1\ud800", max_size=30))
def test_a_span_has_the_key_of_its_own_text(text):
    spans = spans_of(text)
    assert normalise([phrase for phrase, _ in spans]).key.tolist() == [key for _, key in spans]
