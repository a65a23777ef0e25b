import random
from dataclasses import replace
from itertools import combinations

import pytest

from coref.mentions import FoundMention
from el.auto.names import Name
from joint.pipeline.mentions import Mentions
from joint.pipeline.name_finding import best_disjoint, best_names, find_names
from joint.pipeline.settings import Settings


@pytest.mark.parametrize("seed", range(20))
def test_the_best_disjoint_spans_match_brute_force(seed):
    rng = random.Random(seed)
    gains = {tuple(sorted(rng.sample(range(9), 2))): rng.uniform(-1, 2) for _ in range(7)}
    disjoint = [
        spans
        for size in range(len(gains) + 1)
        for spans in combinations(sorted(gains), size)
        if all(a[1] <= b[0] for a, b in combinations(spans, 2))
    ]
    assert tuple(best_disjoint(gains)) == max(disjoint, key=lambda s: sum(map(gains.get, s)))


def test_a_phrase_that_editors_link_whole_replaces_the_name_inside_it(read):
    _, found = read("we saw the Analytical [Engine|object] at last")
    assert found.phrases == ["Analytical Engine"]


def test_common_nouns_are_names_only_on_request(read):
    markup = "we saw [a mathematician|person] in [London|place]"
    assert read(markup)[1].phrases == ["London"]
    mentions, found = read(markup, concepts=True)
    assert found.phrases == ["mathematician", "London"]
    assert [mentions.proper_name_of(index) for index in (0, 1)] == [None, 1]


def test_a_mention_stands_for_the_name_that_holds_its_head(read):
    mentions, _ = read("we told [Ada Lovelace|person] that [she|person] knew [London|place]")
    assert mentions.name_of == [0, None, 1]
    assert [name.entity_type for name in mentions.names] == ["person", "place"]


def test_a_pronoun_is_no_name_for_opening_a_sentence(analysis_of):
    analysis = analysis_of("They saw It. US troops left")
    analysis.names.update({(0, 1): 0.9, (2, 3): 0.9, (4, 5): 0.9})
    assert [name.span for name in best_names(analysis)] == [(2, 3), (4, 5)]


def test_given_spans_replace_the_search(analysis_of, tiny_kb):
    analysis = analysis_of("we saw [London|place] and metal")
    names = find_names(analysis, tiny_kb, Settings(), [(18, 23)]).names
    assert [(name.characters, name.is_concept) for name in names] == [((18, 23), True)]


def mentions_of(analysis, spans, names):
    """`spans` are the words, head and type of each mention."""
    text, words = analysis.words.text, analysis.words

    def span_of(phrase):
        return words.covering((text.index(phrase), text.index(phrase) + len(phrase)))

    found = [
        FoundMention(span_of(phrase), span_of(head)[0], "name", kind, None, "singular", "subject")
        for phrase, head, kind in spans
    ]
    tags = [{"the": "DT", "largest": "JJS", "met": "VBD"}.get(form, "NN") for form in words.forms]
    named = [Name(span_of(name), words.characters(span_of(name)), 1.0) for name in names]
    return Mentions.of(replace(analysis, mentions=found, tags=tags), named)


@pytest.mark.parametrize(
    ("phrase", "head", "kind", "names", "meant"),
    [
        ("French President Ann Roy", "President", "person", ["French President", "Ann Roy"], 1),
        ("the Prime Minister, Ann Roy", "Minister", "person", ["Prime Minister", "Ann Roy"], 1),
        ("nominee Ann Roy of Ohio", "nominee", "person", ["Ann Roy", "Ohio"], 0),
        ("the man Ann Roy met", "man", "person", ["Ann Roy"], None),
        ("Ann King, Ohio", "King", "person", ["Ann King", "Ohio"], 0),
        ("the Governor of Ohio", "Governor", "person", ["Ohio"], None),
        ("Perth Australia", "Perth", "place", ["Perth", "Australia"], 0),
        ("the small town of Ely", "town", "place", ["Ely"], 0),
        ("the largest town of Kent", "town", "place", ["Kent"], None),
        ("the capital city of Peru", "city", "place", ["Peru"], None),
        ("the coast of Peru", "coast", "place", ["Peru"], None),
        ("the sorry state of Peru", "state", "abstract", ["Peru"], None),
    ],
)
def test_a_name_in_close_apposition_says_who_is_meant(
    analysis_of, phrase, head, kind, names, meant
):
    mentions = mentions_of(analysis_of(phrase), [(phrase, head, kind)], names)
    assert mentions.name_of == [meant]


def test_the_end_of_a_name_is_a_mention_only_of_what_stands_in_the_open(analysis_of):
    spans = [
        ("Bank of Ohio", "Bank", "organization"),
        ("Ohio", "Ohio", "place"),
        ("the state", "state", "place"),
    ]
    mentions = mentions_of(analysis_of("Bank of Ohio left the state"), spans, ["Bank of Ohio"])
    assert mentions.without_name_parts([[0], [1, 2]]) == [[0], [1, 2]]
    assert mentions.without_name_parts([[0, 1], [2]]) == [[0], [2]]
    assert mentions.without_name_parts([[1]]) == [[]]
