from dataclasses import replace

import numpy as np
import pytest

from coref.structure import Attachment, find_structure
from joint.pipeline.confidence import rate_mentions
from joint.pipeline.linking import PoolingLinker
from joint.pipeline.reclustering.knowledge import KNOWLEDGE
from joint.pipeline.reclustering.offers import find_offers
from joint.pipeline.reclustering.step import Grouping, join_same_pages, recluster, weigh_offers
from joint.pipeline.settings import Settings


@pytest.fixture
def unjoined(read, scorers):
    """The arguments of `recluster` for mentions that each stand alone."""

    def unjoined(markup):
        mentions, found = read(markup)
        linker = PoolingLinker(mentions, found, scorers.pooled, Settings())
        clusters = linker.link([[index] for index in range(len(mentions))])
        return mentions, clusters, find_structure(mentions.analysis), found

    return unjoined


def test_the_kb_tells_gender_and_type(unjoined):
    offers, features = weigh_offers(
        *unjoined(
            "[Ada Lovelace|person] met [Charles Babbage|person], and [she|person] liked "
            "[the inventor|person]"
        )
    )

    def having(name):
        rows = features[name] > 0.3
        return [*zip(offers["mention"][rows], offers["cluster"][rows], strict=True)]

    assert (having("gender_agrees"), having("gender_clashes")) == ([(2, 0)], [(2, 1)])
    assert having("type_noun") == having("only_type_noun") == [(3, 1)]


def test_the_kb_says_nothing_of_strangers(unjoined):
    markup = "[Zia Quill|person] met [Bo Vex|person], and [she|person] ran"
    _, features = weigh_offers(*unjoined(markup))
    assert not any(features[name].any() for name in KNOWLEDGE)


def test_a_description_is_offered_names_that_the_ranker_dropped(unjoined):
    mentions, clusters, *_ = unjoined("[AT&T|organization] left [Paris|place] as [the firm|object]")
    mentions.analysis.scores[:] = -np.inf
    assert {each.cluster for each in find_offers(mentions, clusters) if each.mention == 2} == {0, 1}


def test_a_mention_that_only_the_kb_joins_is_marked(unjoined):
    arguments = unjoined("[AT&T|organization] left [Paris|place] as [the company|organization]")
    grouping = recluster(*arguments, lambda features: 40 * features["type_noun"] - 10)
    assert (grouping.groups, grouping.by_knowledge) == ([[0, 2], [1]], {2})


def test_no_score_joins_two_surnames(unjoined):
    arguments = unjoined("[Tim Harmon|person] sat and so did [Tim Volner|person]")
    assert recluster(*arguments, lambda features: 30 + features["prior"]).groups == [[0], [1]]


def test_confidence_falls_along_the_way_to_a_name(read):
    mentions, _ = read("so [Zia Quill|person] said [she|person] lost [her|person] hat")
    attachments = {1: Attachment(0, 0.8), 2: Attachment(1, 0.5)}
    assert rate_mentions(mentions, [0, 1, 2], attachments, {}) == {0: 1, 1: 0.8, 2: 0.4}


@pytest.mark.parametrize(("second", "groups"), [("Babbage", [[0, 1]]), ("Ann Babbage", [[0], [1]])])
def test_one_page_unites_what_the_language_allows(second, groups, unjoined):
    mentions, clusters, structure, _ = unjoined(f"so [Charles Babbage|person] or [{second}|person]")
    clusters = [replace(each, page=clusters[0].page, score=0.8) for each in clusters]
    assert join_same_pages(Grouping([[0], [1]]), clusters, mentions, structure).groups == groups
