from math import log

import numpy as np
import pytest

from indexes.inlinks import OFFSETS_FILE, SOURCES_FILE, InLinks


def open_inlinks(folder, sets, pages):
    np.save(folder / OFFSETS_FILE, np.cumsum([0, *map(len, sets)]))
    np.save(folder / SOURCES_FILE, np.concatenate([np.sort(each) for each in sets]).astype("i4"))
    return InLinks(folder, pages)


def by_the_formula(a, b, pages):
    if not (shared := len(set(a) & set(b))):
        return 0
    small, large = sorted([len(a), len(b)])
    return max(0, 1 - (log(large) - log(shared)) / (log(pages) - log(small)))


@pytest.mark.parametrize("dense_products", [0, 10**9])
def test_relatedness_equals_the_formula(tmp_path, monkeypatch, dense_products):
    monkeypatch.setattr("indexes.inlinks._DENSE_PRODUCTS", dense_products)
    random = np.random.default_rng(0)
    sets = [random.choice(200, size, replace=False) for size in random.integers(0, 60, 30)]
    a, b = random.integers(0, 30, 25), random.integers(0, 30, 12)
    expected = [[by_the_formula(sets[i], sets[j], 200) for j in b] for i in a]
    found = open_inlinks(tmp_path, sets, 200).relatedness(a, b)
    assert found == pytest.approx(np.array(expected), abs=1e-5)


def test_long_lists_are_estimated_closely(tmp_path):
    random = np.random.default_rng(0)
    large = np.flatnonzero(random.random(1_000_000) < 0.1)
    half = np.union1d(large[random.random(len(large)) < 0.5], random.integers(0, 10**6, 9000))
    found = open_inlinks(tmp_path, [large, half], 10**6).relatedness([0], [0, 1])
    assert found[0] == pytest.approx([1, by_the_formula(large, half, 10**6)], abs=0.02)


def test_added_entities_and_empty_lists_relate_to_nothing(tmp_path):
    inlinks = open_inlinks(tmp_path, [[0, 1], [0, 1]], 2)
    assert inlinks.relatedness([0, 7], [1, 7]).tolist() == [[1, 0], [0, 0]]
    assert inlinks.relatedness([], [0]).shape == (0, 1)
    assert inlinks.relatedness([], []).shape == (0, 0)
