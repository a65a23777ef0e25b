import subprocess
import sys
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from el import tagme
from el.links import Link, without_overlaps
from el.spotting import find_spots, is_cased, spots_at
from el.tagme import TagmeLinker, TagmeSettings

PLANET_AND_VENUS = 1 - (log(4) - log(2)) / (log(8) - log(3))


def titles(kb, text, **options):
    [links] = TagmeLinker(kb, settings=TagmeSettings(**options)).link([text])
    return [(text[link.start : link.end], kb.entity(link.entity).title) for link in links]


def test_votes_and_rho_match_a_calculation_by_hand(kb):
    votes = TagmeLinker(kb).vote("mercury beside venus")
    assert [kb.entity(each).title for each in votes.spots.entity] == [
        "Mercury (planet)",
        "Mercury (element)",
        "Venus",
    ]
    # Three links against two, and a quarter of a link each for the title.
    planet = 3.25 / 5.5
    assert votes.spots.commonness == pytest.approx([planet, 1 - planet, 1])
    # Mercury's vote is a mean over its two senses, of which one is related to Venus.
    assert votes.vote == pytest.approx([PLANET_AND_VENUS, 0, PLANET_AND_VENUS * planet / 2])
    assert votes.wins.tolist() == [True, False, True]
    link_probability = kb.anchors.lookup("mercury").link_probability
    assert votes.rho[0] == pytest.approx((link_probability + PLANET_AND_VENUS) / 2)


def test_context_overrules_commonness(kb):
    assert titles(kb, "mercury") == [("mercury", "Mercury (planet)")]
    assert titles(kb, "mercury in a thermometer")[0] == ("mercury", "Mercury (element)")


def test_the_most_common_of_the_senses_within_epsilon_wins(kb):
    # The planet's vote is 0.29 of the element's.
    text = "venus, mercury, thermometer"
    assert titles(kb, text, epsilon=0.7)[1][1] == "Mercury (element)"
    assert titles(kb, text, epsilon=0.72)[1][1] == "Mercury (planet)"


def test_each_threshold_prunes(kb):
    text = "mercury in a thermometer"
    assert titles(kb, text, min_commonness=0.5)[0][1] == "Mercury (planet)"
    assert titles(kb, text, min_link_probability=0.99) == []
    assert titles(kb, text, threshold=0.99) == []
    assert titles(kb, "new york times", max_words=2, threshold=0) == [("new york", "New York")]


def test_a_spot_inside_a_likelier_one_is_dropped(kb):
    assert find_spots(kb.anchors, "new york times").end.tolist() == [8, 14]
    assert TagmeLinker(kb).spot("new york times").end.tolist() == [14]


def test_only_the_window_votes(kb):
    text = "mercury, new york, thermometer"
    assert titles(kb, text, window=1)[0][1] == "Mercury (planet)"
    assert titles(kb, text, window=2)[0][1] == "Mercury (element)"


def test_case_is_evidence_only_in_cased_text(kb):
    def probability(text):
        return spots_at(kb.anchors.lookup_many, text, [(8, 10)]).link_probability[0]

    assert probability("Ask the us or Ann") < probability("ask the us") / 10
    assert probability("Ask the US or Ann") > probability("ask the us")
    assert probability("ASK THE US") == probability("Ask the us") == probability("ask the us")
    assert not is_cased("Where is venus? Tell me.")


def test_given_spans_keep_their_places_even_if_unknown(kb):
    votes = TagmeLinker(kb).vote("zorb mercury thermometer", [(0, 4), (5, 12), (13, 24)])
    assert votes.spots.offsets.tolist() == [0, 0, 2, 3]
    assert kb.entity(votes.spots.entity[votes.wins][0]).title == "Mercury (element)"
    assert len(TagmeLinker(kb).vote("zorb", []).rho) == 0


def test_the_block_size_changes_no_result(kb, monkeypatch):
    words = ["mercury", "venus", "thermometer", "new york"]
    text = ", ".join(np.random.default_rng(0).choice(words, 60))
    linker = TagmeLinker(kb, settings=TagmeSettings(window=2))
    whole = linker.vote(text)
    monkeypatch.setattr(tagme, "_BLOCK", 7)
    assert linker.vote(text).rho == pytest.approx(whole.rho)
    assert linker.vote(text).wins.tolist() == whole.wins.tolist()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(before=st.text())
def test_offsets_count_code_points(kb, before):
    assert titles(kb, f"{before}\r\n\r\nİ 😀 Venus!", threshold=0)[-1] == ("Venus", "Venus")


def test_empty_texts_have_no_links(kb):
    assert TagmeLinker(kb).link(["", " \n", "?"]) == [[], [], []]


def test_the_better_of_two_overlapping_links_stays():
    links = [Link(0, 5, 1, 0.5), Link(3, 9, 2, 0.9), Link(0, 3, 3, 0.1)]
    assert [link.entity for link in without_overlaps(links)] == [3, 2]


def test_linking_imports_neither_torch_nor_faiss(kb):
    program = (
        "import sys; from el.linkers import open_linker, KnowledgeBase;"
        "assert open_linker('tagme', KnowledgeBase(sys.argv[1])).link(['venus'])[0];"
        "assert not {'torch', 'faiss', 'onnxruntime'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program, kb.path], check=True)
