import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textcore.batches import in_batches


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 15)))
def test_batches_keep_every_item_in_order_and_within_the_limit(sizes):
    batches = list(in_batches(sizes, int, 10))
    assert [size for batch in batches for size in batch] == sizes
    assert all(len(batch) == 1 or (batch and sum(batch) <= 10) for batch in batches)


def test_a_failing_source_loses_nothing():
    batches = in_batches((1 // number for number in (1, 1, 0)), int, 10)
    assert next(batches) == [1, 1]
    with pytest.raises(ZeroDivisionError):
        next(batches)
