from hypothesis import given, settings
from hypothesis import strategies as st

from el.spotting import find_spots, find_spots_in_each, is_cased
from indexes.anchors import TITLE, Alias, AnchorDictionary
from indexes.phrases import split_pieces

PARTS = ["new", "New", "york", "York", "times", "mercury", "Venus", "US", "us", "1", "É"]
GAPS = [" ", " ", ". ", ", ", "\n\n", ".", "'s", "\0", " ("]
texts = st.lists(st.sampled_from(PARTS + GAPS), max_size=12).map("".join)
seeded = settings(derandomize=True, deadline=None, max_examples=100)


def plain(spots):
    return {name: column.tolist() for name, column in vars(spots).items()}


@seeded
@given(st.lists(texts, min_size=1, max_size=4))
def test_a_text_has_the_same_spots_in_any_company(kb, batch):
    together = find_spots_in_each(kb.anchors, batch, 6)
    assert list(map(plain, together)) == [plain(find_spots(kb.anchors, each)) for each in batch]


def test_a_long_alias_does_not_run_from_one_text_into_the_next(kb):
    halves = ["the first and only true and lasting", "friends of the planet venus"]
    anchors = AnchorDictionary(kb.path, [Alias(" ".join(halves), 0, TITLE)])
    assert find_spots(anchors, " ".join(halves)).start.tolist() == [0]
    together = find_spots_in_each(anchors, halves, 6)
    assert list(map(plain, together)) == [plain(find_spots(kb.anchors, each)) for each in halves]


@seeded
@given(texts)
def test_a_text_is_cased_if_it_has_a_capital_in_mid_sentence(text):
    pieces = split_pieces(text)
    has_one = (pieces.capitalised & ~pieces.opens_sentence).any()
    assert is_cased(text) == (has_one and not text.isupper())
