import pytest

from el.auto.names import Name
from joint.pipeline.mentions import Mentions
from joint.pipeline.titles import without_held_titles


@pytest.mark.parametrize(
    ("markup", "groups", "kept"),
    [
        ("so [Zia Quill|person] came and [the Prime Minister|person] sang", [[0, 1]], 1),
        ("so [the Mayor of Velm|person] came and [Zia Quill|person] sang", [[0, 1]], 1),
        ("so [Zia Quill|person] came and [the Prime Minister|person] sang", [[0], [1]], 2),
        ("so [the Queen|person] came and [the Queen|person] sang", [[0, 1]], 2),
        ("so [Zia King|person] came and [King|person] sang", [[0, 1]], 2),
        ("so [Zia Quill|person] came and [the Velm|person] sang", [[0, 1]], 2),
        ("so [Brellco|organization] came and [the Guardian|organization] sang", [[0, 1]], 2),
    ],
)
def test_only_the_title_of_a_named_person_is_no_name(markup, groups, kept, analysis_of):
    analysis = analysis_of(markup)
    words = analysis.words
    spans = [(start + (words.forms[start] == "the"), end) for start, end in analysis.names]
    mentions = Mentions.of(analysis, [Name(span, words.characters(span), 1.0) for span in spans])
    assert len(without_held_titles(mentions, groups).names) == kept


def test_a_title_takes_its_holders_page(default_annotator):
    text = "Chancellor Angela Merkel arrived late. The Chancellor said she was sorry."
    titles = {mention.text: mention.title for mention in default_annotator.annotate(text).mentions}
    assert titles["The Chancellor"] == titles["she"] == "Angela Merkel"
