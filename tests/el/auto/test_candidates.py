from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from el.auto.cluster_features import ClusterEvidence, cluster_candidates
from el.auto.names import Name, fuller_names
from el.candidates import gather_candidates
from el.spotting import spots_at
from joint.pipeline.models import Models, Scorers
from textcore.text.words import split_words


@pytest.fixture(scope="module")
def find(tiny_kb):
    finder = Models(knowledge_base=tiny_kb).finder
    return lambda text, spans: finder.find([names_in(text, spans)])[0]


def names_in(text, spans):
    words = split_words(text)
    return words, [Name(span, words.characters(span), 1.0) for span in spans]


def by_title(found, rows, values):
    return {found.pages[entity].title: v for entity, v in zip(rows.entity, values, strict=True)}


def test_short_names_find_their_fuller_forms():
    text = "Victoria Chen , Chen , Bank of England , BE , Li"
    words, names = names_in(text, [(0, 2), (3, 4), (5, 8), (9, 10), (11, 12)])
    assert fuller_names(words, names) == [[], [0], [], [2], []]
    words, names = names_in("Victoria Chen , Ms Chen , Ms Li", [(0, 2), (3, 5), (6, 8)])
    assert fuller_names(words, names) == [[], [0], []]


def test_the_sources_of_candidates_are_joined_without_repeats(tiny_kb):
    london, sun, venus = map(tiny_kb.find_title, ["London", "Sun", "Venus"])
    spots = spots_at(tiny_kb.anchors.lookup_many, "London Vensu", [(0, 6), (7, 12)])
    rows = gather_candidates(spots, neighbours={0: [sun, london]}, respelt={1: {venus: 1.0}})
    columns = rows.owner, rows.sense, rows.neighbour_rank, rows.respelt_share
    assert dict(zip(rows.entity, zip(*columns, strict=True), strict=True)) == {
        london: (0, 0, 1, 0),
        sun: (0, -1, 0, 0),
        venus: (1, -1, np.inf, 1),
    }


def test_a_name_has_its_senses_and_its_neighbours_vote_among_them(find):
    found = find("we saw Mercury and Venus", [(2, 3), (4, 5)])
    votes = by_title(found, found.rows, found.features["tagme_vote"])
    assert votes.keys() == {"Mercury (planet)", "Mercury (element)", "Venus"}
    assert votes["Mercury (planet)"] > votes["Mercury (element)"]


def test_a_cluster_pools_its_names_and_checks_their_pages_against_its_pronouns(find):
    found = find("so Lovelace , Babbage", [(1, 2), (3, 4)])
    found = replace(found, rankings=[{int(entity): 0.8} for entity in found.rows.entity])
    cluster = ClusterEvidence(names=[0, 1], mention_count=3, genders=Counter(female=1), nouns=set())
    rows, features = cluster_candidates(found, [cluster])
    clashes = by_title(found, rows, features["gender_clashes"])
    assert clashes == {"Ada Lovelace": 0, "Charles Babbage": 1}


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("Untied States", "United States"),
        ("AT&T Inc.", "AT&T"),
        ("Charles J. Babbage", "Charles Babbage"),
        ("Countess Ada Lovelace", "Ada Lovelace"),
        ("Chief Engineer Charles Babbage", "Charles Babbage"),
        ("Qxzzt Orm", None),
        ("United Stages", None),
    ],
)
def test_a_name_is_found_misspelt_or_with_more_words(find, name, title):
    found = find(name, [(0, len(split_words(name)))])
    assert [page.title for page in found.pages.values()] == ([title] if title else [])


def test_a_surname_is_a_candidate_though_no_editor_linked_it(build_wiki):
    kb = build_wiki({"Ana Orm": "'''Ana Orm''' (born 1950) is a poet. She is [[Ana Orm]]."})
    [found] = Models(knowledge_base=kb).finder.find([names_in("we met Orm", [(2, 3)])])
    assert [page.title for page in found.pages.values()] == ["Ana Orm"]
    assert not found.listed


def test_the_context_and_the_description_speak_for_the_page_that_they_fit(find):
    found = find("Telescopes saw Mercury orbit close to the star", [(2, 3)])
    fits = by_title(found, found.rows, found.features["context_fit"])
    assert fits["Mercury (planet)"] > fits["Mercury (element)"] + 0.1
    inventor, plumber = (
        find(f"Charles Babbage, {phrase}, left", [(0, 2)]).features["description_fit"][0]
        for phrase in ("an English inventor", "a plumber")
    )
    assert inventor > plumber + 0.3


def test_an_acronym_that_the_text_defines_means_what_the_text_says(find):
    local, spans = Scorers.load().local, [(1, 5), (6, 7), (11, 12)]
    found = find("The Union of Sailors Abroad (USA) met. The USA agreed.", spans).scored(local)
    assert found.rankings == [{}, {}, {}]
    assert find("The USA agreed.", [(1, 2)]).scored(local).rankings[0]


def test_a_text_has_the_same_candidates_in_any_company(tiny_kb):
    texts = [
        names_in("Babbage met Ada Lovelace in London", [(0, 1), (2, 4), (5, 6)]),
        names_in("nothing here has a name", []),
        names_in("Ada Lovelase left Zorbia", [(0, 2), (3, 4)]),
    ]
    together = Models(knowledge_base=tiny_kb).finder.find(texts)
    assert len(together[0].rows) and len(together[2].rows)
    for text, found in zip(texts, together, strict=True):
        [alone] = Models(knowledge_base=tiny_kb).finder.find([text])
        assert (found.pages, found.listed) == (alone.pages, alone.listed)
        assert found.rows.owner.tolist() == alone.rows.owner.tolist()
        assert found.features.values.tolist() == alone.features.values.tolist()
