import pytest

from textcore.text.sentences import first_sentence, may_open_sentence, sentence_ends


@pytest.mark.parametrize(
    "marked",
    [
        "She moved to the U.S.| He stayed.",
        "He joined Acme Inc.| The firm grew.",
        'It began at 9 a.m.| "We were ready," she said.',
        "They chose plan B.| It failed.",
        "The U.S. Army met Acme Inc. Chairman Wu.",
        "Dr. He met J. A. Wu, e.g. The Boss.",
        'Go!| "Why?" he said.| (It was late.)| Fine…| Bye.',
        "Wayne A. I. Frederick met I. M. Pei.| So did I.| Tom saw Charles I.| Ann left.",
        "it ended.| so did i.",
    ],
)
def test_sentence_ends(marked):
    text = marked.replace("|", "")
    ends = sentence_ends(text)
    assert "|".join(text[a:b] for a, b in zip([0, *ends], [*ends, None], strict=True)) == marked


def test_a_capital_says_nothing_after_a_stop_or_a_colon():
    text = 'Apple fell. "Apple: Apple and Apple'
    assert [may_open_sentence(text, at) for at in (0, 13, 20, 30)] == [True, True, True, False]


def test_the_cut_for_stored_vectors_stays_as_released():
    assert first_sentence("Acme Corp. Ltd is a firm. It grew.") == "Acme Corp."
    assert (
        first_sentence("Wu lives in the UK. He sings. He acts.") == "Wu lives in the UK. He sings."
    )
