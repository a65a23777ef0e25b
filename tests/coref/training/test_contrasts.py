import pytest

from coref.document import GoldDocument, MentionLabel, Syntax
from coref.gender import stated_gender
from coref.pronouns import pronoun_of
from coref.training.contrasts import contrast_examples, lookalike_examples
from coref.training.examples import Example
from coref.training.frames import collect_frames
from coref.training.people import read_given_names
from textcore.text.words import split_words

NAMES = {"female": ["Ann", "Eve", "Ida"], "male": ["Bob", "Tom", "Ian"]}
TEXT = """He moved to the coast. He lost his temper often. She walked for hours.
He met Tom Hale there.
She wrote to Ann Price often. He lived in Hull for years. He died in Hull quite poor.
She worked in Hull for decades. He loved his wife dearly. He was known as Bob Stone then.
It was dusk. After his fall, Hale retired early. When she left, he stayed there.
The old and new, the old and new, the old and new ways suit buyers and sellers."""


@pytest.fixture(scope="module")
def frames():
    def parsed(text):
        syntax, labels = Syntax(tags=["DT", "JJ", "NN", "VBD", "."]), {(0, 3): MentionLabel()}
        return Example(GoldDocument("x", split_words(text), [], syntax=syntax, labels=labels), {})

    things = ["The old gate fell.", "The new road shut.", "The old well froze."]
    return collect_frames([TEXT], list(map(parsed, things)), NAMES)


def test_a_sentence_is_a_frame_only_if_every_person_in_it_is_a_slot(frames):
    assert "{subject} lost {its} temper often." in frames.alone
    assert frames.with_object == [
        "{subject} met {object} there.",
        "{subject} wrote to {object} often.",
    ]
    assert not any("wife" in frame or "Stone" in frame for frame in frames.alone)
    assert frames.places == ["Hull"]


def test_every_contrast_has_rivals_and_no_cluster_mixes_genders(frames):
    for example in contrast_examples(frames, NAMES, ["buyer", "seller", "pilot"], 200):
        clusters, forms = example.clusters["ontonotes"], example.document.words.forms
        spans = [span for cluster in clusters for span in cluster]
        assert len(clusters) > 1 and len(set(spans)) == len(spans)
        for cluster in clusters:
            firsts = [forms[start] for start, _ in cluster]
            shown = {p.gender if (p := pronoun_of(f)) else stated_gender(f) for f in firsts}
            assert len(shown - {None}) <= 1
            assert firsts[0] == "They" or not pronoun_of(firsts[0])


def test_a_lookalike_is_one_thing_under_two_forms(frames):
    assert frames.fronted == ["After {its} fall, {subject} retired early."]
    names = {"female": ["Katherine", "Kate"], "male": ["Timothy", "Tim"]}
    found = set()
    for example in lookalike_examples(frames, names, ["buyer", "seller", "pilot"], 200):
        words, cluster = example.document.words, max(example.clusters["ontonotes"], key=max)
        phrases = [words.text[slice(*words.characters(span))].lower() for span in sorted(cluster)]
        found.add(tuple(phrases[:2]))
    assert {("his", "tim"), ("the old gate", "the gate"), ("timothy hale", "tim hale")} <= found


def test_given_names_are_the_commonest_that_one_gender_bears(tmp_path):
    rows = ["name female male", "Ada 50 0", "Ann 900 1", "Kim 500 400", "Tom 2 800", "Zoe 9 0"]
    (tmp_path / "names.tsv").write_text("\n".join(rows).replace(" ", "\t"))
    assert read_given_names(tmp_path / "names.tsv", 2) == {
        "female": ["Ann", "Ada"],
        "male": ["Tom"],
    }
