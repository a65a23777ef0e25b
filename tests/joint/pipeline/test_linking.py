from dataclasses import replace

import pytest

from joint.pipeline.clusters import Cluster, form_clusters
from joint.pipeline.linking import evidence_of, link, split_cluster
from joint.pipeline.selection import select_mentions, without_repeats
from joint.pipeline.settings import Settings
from joint.pipeline.text import Text


@pytest.fixture
def linked(read, scorers):
    def linked(markup, groups, **settings):
        mentions, found = read(markup)
        clusters = link(groups, mentions, found, scorers.pooled, Settings(**settings))
        return select_mentions(clusters, mentions, Text(None, markup), Settings(**settings))

    return linked


def shown(clusters):
    return [([m.text for m in each.shown], each.page and each.page.title) for each in clusters]


def test_a_cluster_gives_its_page_to_all_its_mentions(linked):
    markup = "we met [Charles Babbage|person] and [he|person] knew [Zia Quill|person]"
    assert shown(linked(markup, [[0, 1], [2]])) == [
        (["Charles Babbage", "he"], "Charles Babbage"),
        (["Zia Quill"], None),
    ]


def test_names_of_two_pages_are_split_however_they_were_clustered(linked):
    clusters = linked("we left [London|place] for [France|place] and [it|place] shone", [[0, 1, 2]])
    assert shown(clusters) == [(["London"], "London"), (["France", "it"], "France")]


def test_the_threshold_drops_a_link_and_the_explanation_keeps_its_candidate(linked):
    [cluster] = linked("we left [London|place]", [], threshold=1, explain=True)
    assert cluster.page is None
    assert cluster.candidates[0].title == "London"
    assert cluster.candidates[0].evidence["commonness"] > 0.9


def test_a_lone_description_is_shown_only_as_a_singleton(linked):
    assert linked("we fed [the cat|animal]", [[0]]) == []
    assert shown(linked("we fed [the cat|animal]", [[0]], singletons=True)) == [(["the cat"], None)]


def test_a_cluster_tells_the_linker_its_pronouns_and_nouns(read):
    mentions, _ = read("so [Ada|person] is [a writer|person], [she|person] says")
    evidence = evidence_of(Cluster([0, 1, 2], [0]), mentions)
    assert (evidence.genders, "writer" in evidence.nouns) == ({"female": 1}, True)


def test_a_concept_yields_to_a_name_in_its_cluster(read):
    markup = "so [Babbage|person], [the mathematician|person], saw [Paris|place]"
    mentions, _ = read(markup, concepts=True)
    assert form_clusters([[0, 1], [2]], mentions) == [Cluster([0, 1], [0]), Cluster([], [2])]


def test_pronouns_follow_the_name_before_them_into_its_part():
    whole = Cluster([0, 1, 2, 3, 4], [0, 1, 2])
    parts = split_cluster(whole, [0, None, 1, None, 2], referents={0: 7, 1: 9, 2: 7})
    assert parts == [Cluster([0, 1, 4], [0, 2]), Cluster([2, 3], [1])]


def test_a_cluster_with_a_gendered_pronoun_is_no_office(read, scorers):
    mentions, found = read("we met [Charles Babbage|person] and [he|person] spoke")
    for entity, page in found.pages.items():
        found.pages[entity] = replace(page, title="Mayor of Velm", category="other")
    assert link([[0], [1]], mentions, found, scorers.pooled, Settings())[0].ranking
    assert not link([[0, 1]], mentions, found, scorers.pooled, Settings())[0].ranking


def test_a_name_is_shown_once_though_two_spans_hold_it(linked):
    [cluster] = linked("we left [London|place] and [it|place] shone", [[0, 1]])
    name, pronoun = cluster.shown
    wide = replace(name, start=0, end=pronoun.end, core=name.span)
    cluster.shown.append(wide)
    assert without_repeats([cluster])[0].shown == [wide, pronoun]


@pytest.mark.parametrize(
    ("noun", "expected"), [("company", "organization"), ("teacher", "person"), ("zorp", "person")]
)
def test_a_noun_that_is_only_a_body_overrules_the_guess_of_a_person(linked, noun, expected):
    [cluster] = linked(f"so [the {noun}|person] said [it|abstract] was late", [[0, 1]])
    assert cluster.guessed_type == expected
