import pytest

from coref.appositions import apposed_names
from coref.clustering import group_mentions


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[[Omar Diaz], [the coach]], left.", {2: 1}),
        ("[[the coach], [Omar Diaz]], left.", {1: 2}),
        ("Then came [[Omar Diaz], [the coach]]", {2: 1}),
        ("Then came [Omar Diaz], [the coach], and [a priest].", {}),
        ("After [[Omar Diaz], [the coach]] left.", {}),
        ("[[Leeds], [England]], won.", {}),
        ("[[the governor], [A Democrat]], left.", {}),
    ],
)
def test_a_name_and_a_description_in_one_mention_are_in_apposition(marked, expected, analysis_of):
    assert apposed_names(analysis_of(marked)) == expected


def test_what_takes_up_the_description_joins_the_name(analysis_of):
    analysis = analysis_of("[[Omar Diaz], [the coach]], left. Then [the coach] sang.", {(3, 2): 5})
    assert [1, 3] in group_mentions(analysis, "entity")


def test_it_does_not_if_the_language_rules_that_out(analysis_of):
    analysis = analysis_of("[[Mr. Diaz], [the coach]], left. Then [she] sang.", {(3, 2): 5})
    assert [2, 3] in group_mentions(analysis, "entity")
