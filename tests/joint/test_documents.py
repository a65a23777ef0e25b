"""Markup, transcripts, quotations and resolved text, through the shipped models."""

import pickle
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from joint import CoreflinkError

STORY = (
    "Angela Merkel met Barack Obama in Berlin on Monday. She thanked him for his visit.\n\n"
    'Microsoft said that it would open an office there. "I am glad," Obama said.'
)
WORDS = re.split(r"(\s+)", STORY)
few_examples = settings(max_examples=8, derandomize=True, deadline=None, database=None)


def entities(document):
    return [
        (entity.name, entity.title, [document.prose_of(*m.span) for m in entity.mentions])
        for entity in document.entities
    ]


def mentions_by_name(document):
    return {entity.name: [m.text for m in entity.mentions] for entity in document.entities}


@pytest.fixture(scope="module")
def plain(default_annotator):
    return default_annotator.annotate(STORY)


@few_examples
@given(st.integers(30, 80))
def test_wrapping_changes_no_entity(default_annotator, plain, width):
    wrapped = "\r\n\r\n".join(textwrap.fill(part, width) for part in STORY.split("\n\n"))
    assert entities(default_annotator.annotate(wrapped)) == entities(plain)


@pytest.mark.parametrize(
    ("input_format", "opening", "marks"),
    [
        ("markdown", "---\nby: Putin\n---\n", ["**{}**", "[{}](http://x.org/Paris)"]),
        ("html", "<script>Putin</script>", ["<b>{}</b>", '<a href="/Paris">{}</a>']),
    ],
)
@few_examples
@given(data=st.data())
def test_markup_changes_no_entity_and_is_never_edited(
    default_annotator, plain, input_format, opening, marks, data
):
    styles = st.sampled_from(["{}", "{}", *marks])
    body = "".join(data.draw(styles).format(w) if w.isalpha() else w for w in WORDS)
    text = opening + (body.replace("\n\n", "<p>") if input_format == "html" else body)
    document = default_annotator.annotate(text, input_format=input_format)
    assert entities(document) == entities(plain)
    assert all(text[m.start : m.end] == m.text for m in document.mentions)
    again = default_annotator.annotate(document.resolved().text, input_format=input_format)
    assert again.prose.layout.prose.text.strip() == plain.resolved().text
    markup = re.compile(r"<.*?>|\*\*|\]\(.*?\)")
    assert markup.findall(document.resolved().text) == markup.findall(text)


PIECES = [
    "Susan: ",
    "Peter: ",
    "\n",
    "\n",
    "I'm late. ",
    "Do you have my keys? ",
    "Microsoft grew. ",
]
PIECES += ["They are big. ", "Ann met Bo. ", "She's fond of him. ", '"', " said he. ", "`it` "]


@settings(few_examples, max_examples=25)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.tuples(*[st.booleans()] * 4))
def test_resolved_text_differs_only_in_mentions_and_their_verbs(default_annotator, text, switches):
    options = dict(zip(["descriptions", "speakers", "brackets", "once"], switches, strict=True))
    document = default_annotator.annotate(text)
    resolved = document.resolved(min_confidence=0, **options)
    restored = resolved.text
    for each in reversed(resolved.replacements):
        assert resolved.text[each.resolved_start : each.resolved_end] == each.text
        old = text[each.start : each.end]
        restored = restored[: each.resolved_start] + old + restored[each.resolved_end :]
        if each.entity is None:
            assert old.lower() in ("'m", "'s", "do", "have", "are")
        else:
            mention_end = each.end - 2 * old.endswith(("'m", "'s"))
            spans = {m.span for m in document.entities[each.entity].mentions}
            assert spans & {(each.start, each.end), (each.start, mention_end)}
    assert restored == text


@pytest.mark.parametrize("annotator", ["default_annotator", "tagme_annotator"])
def test_code_and_addresses_are_no_mentions(request, annotator):
    text = "Barack Obama used https://googleapis.com and `Microsoft` in Switzer-\nland."
    text += "\n\n```\nBerlin\n```"
    document = request.getfixturevalue(annotator).annotate(text)
    assert [(e.name, e.mentions[0].text) for e in document.entities] == [
        ("Barack Obama", "Barack Obama"),
        ("Switzerland", "Switzer-\nland"),
    ]


def test_each_speaker_is_one_entity(default_annotator):
    text = "Susan: I booked my room.\nSpeaker 2: I ordered lunch.\nSusan: Did you get soup?"
    found = mentions_by_name(default_annotator.annotate(text))
    assert found["Susan"] == ["Susan", "I", "my", "Susan"]
    assert found["Speaker 2"] == ["Speaker 2", "I", "you"]


def test_a_name_that_runs_from_cue_to_cue_is_one_mention(default_annotator):
    cue = "00:01.000 --> 00:02.000\n<v Susan Lee>{}\n\n"
    text = "WEBVTT\n\n" + cue.format("I spoke to Angela") + cue.format("Merkel today.")
    assert list(mentions_by_name(default_annotator.annotate(text))) == [
        "Susan Lee",
        "Angela Merkel",
    ]


def test_you_in_a_dialogue_is_whoever_answers(default_annotator):
    text = '"Where are you going?" asked Martha.\n\n"Out," said Tom.\n\n"Why?"'
    document = default_annotator.annotate(text)
    assert mentions_by_name(document)["Tom"] == ["you", "Tom"]
    assert [document.entities[q.speaker].name for q in document.quotes] == [
        "Martha",
        "Tom",
        "Martha",
    ]


def test_a_speaker_takes_the_name_that_they_give(default_annotator):
    text = "Host: I'm Tom Hale, and I live in Leeds.\nAnn Lee: Thanks, Tom. I do not."
    found = mentions_by_name(default_annotator.annotate(text))
    assert found["Tom Hale"] == ["Host", "I", "Tom Hale", "I", "Tom"]


def test_given_speakers_name_their_entities(default_annotator):
    sentences = [["I", "won", "."], ["Did", "you", "?"], ["I", "lost", "."]]
    document = default_annotator.annotate_tokens(sentences, speakers=["Ann", "Bo", "Bo"])
    assert mentions_by_name(document) == {"Ann": ["I", "you"], "Bo": ["I"]}


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('Helen Marsh, a teacher, said she was shocked. "I had no idea."', "Helen Marsh"),
        ('Tom Reed, a farmer, said he was angry. "I lost everything."', "Tom Reed"),
        ('The mayor, Omar Haddad, said he would stay. "I have done no wrong."', "Omar Haddad"),
        ("<p>&ldquo;I cannot comment,&rdquo; a spokesman said.", "a spokesman"),
    ],
)
def test_a_quotation_and_its_i_belong_to_the_speaker(default_annotator, text, speaker):
    document = default_annotator.annotate(text, input_format="html")
    (quote,) = document.quotes
    assert document.prose_of(quote.start, quote.end)[1:3] == "I "
    assert document.entities[quote.speaker].name == speaker
    assert "I" in mentions_by_name(document)[speaker]


def test_given_spans_keep_their_offsets_in_markup(default_annotator):
    text = "**Barack** Obama ran `code` in <b>Berlin</b>."
    spans = [(0, 16), (21, 27), (31, 34), (34, 40)]
    document = default_annotator.link_spans(text, spans, input_format="markdown")
    assert [m.span for m in document.mentions] == spans
    assert [document.mentions[at].title for at in (0, 2, 3)] == ["Barack Obama", None, "Berlin"]


def test_each_item_may_have_its_own_format(tagme_annotator):
    text = '<a title="Barack Obama">Angela Merkel</a>'
    items = [("a", text), ("b", text, "text")]
    documents = tagme_annotator.annotate_many(items, input_format="html")
    assert [len(document.entities) for document in documents] == [1, 2]
    with pytest.raises(CoreflinkError, match="markdown"):
        tagme_annotator.annotate(text, input_format="md")


def test_paragraphs_keep_the_marks_at_their_ends(tagme_annotator):
    text = "# News\n\n**Ann** left\nfor [Rome](a.html)\n\n```\nx\n```\n- *one*"
    document = tagme_annotator.annotate(text, input_format="markdown")
    found = [text[start:end] for start, end in document.paragraphs()]
    assert found == ["News", "**Ann** left\nfor [Rome](a.html)", "*one*"]


def test_a_document_resolves_alike_after_a_trip_to_a_worker(plain):
    assert "Microsoft said that Microsoft would" in plain.resolved().text
    assert pickle.loads(pickle.dumps(plain)).resolved() == plain.resolved()
