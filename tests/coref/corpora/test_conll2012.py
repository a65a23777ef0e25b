import pytest

from coref.corpora import format_conll2012, read_corpus
from textcore.errors import CoreflinkError

ONTONOTES = """\
#begin document (bn/radio/00/radio_0001); part 000
bn/radio/00/radio_0001   0   0    Ann   NNP  (TOP(S(NP*)   -     -   -   Joe_Hart  (PERSON)  (ARG0*)  (4)
bn/radio/00/radio_0001   0   1    fed   VBD        (VP*   feed  01   1   Joe_Hart      *       (V*)    -
bn/radio/00/radio_0001   0   2    her   PRP$       (NP*    -     -   -   Joe_Hart      *     (ARG1*   (7|(4)
bn/radio/00/radio_0001   0   3    cat   NN           *))   -     -   -   Joe_Hart      *          *)   7)
bn/radio/00/radio_0001   0   4     /.   .            *))   -     -   -   Joe_Hart      *          *    -

bn/radio/00/radio_0001   0   0     It   PRP  (TOP(S(NP*)   -     -   -   -             *   (7)
bn/radio/00/radio_0001   0   1    ate   VBD       (VP*)))  -     -   -   -             *    -

#end document
#begin document (bn/radio/00/radio_0001); part 001
bn/radio/00/radio_0001   1   0  -LRB-   -LRB-    (TOP*)    -     -   -   -             *    -

#end document
"""  # noqa: E501


def read(tmp_path, text):
    path = tmp_path / "key.conll"
    path.write_bytes(text.encode())
    return read_corpus(path)


def test_reads_parts_speakers_genre_and_parse_bits(tmp_path):
    first, second = read(tmp_path, ONTONOTES)
    assert (first.id, first.genre, first.part, second.part) == (
        "bn/radio/00/radio_0001",
        "bn",
        0,
        1,
    )
    assert first.words.text == "Ann fed her cat . It ate"
    assert first.words.sentence_starts == [0, 5]
    assert first.clusters == [[(0, 1), (2, 3)], [(2, 4), (5, 6)]]
    assert first.speakers == ["Joe_Hart"] * 5 + [None] * 2
    assert first.syntax.tags[2] == "PRP$"
    assert first.syntax.parse_bits[0] == "(TOP(S(NP*)"
    assert (second.words.text, second.clusters, second.speakers) == ("(", [], None)


def test_what_is_written_reads_back_the_same(tmp_path):
    documents = read(tmp_path, ONTONOTES)
    assert read(tmp_path, "".join(map(format_conll2012, documents))) == documents


def test_bom_crlf_and_blank_lines_change_nothing(tmp_path):
    saved = "\ufeff\r\n" + ONTONOTES.replace("\n\n", "\n \n\n").replace("\n", " \r\n")
    assert read(tmp_path, saved) == read(tmp_path, ONTONOTES)


def test_reads_tabs_with_an_empty_last_column(tmp_path):
    rows = "".join(
        f"book\t0\t0\t{word}\t_\t_\t{mark}\n" for word, mark in [("I", "(0)"), ("#", "")]
    )
    (document,) = read(tmp_path, f"#begin document (book); part 0\n{rows}#end document\n")
    assert (document.words.forms, document.clusters) == (["I", "#"], [[(0, 1)]])
    assert document.syntax.tags is None


def test_a_folder_is_searched_and_gold_files_win_over_their_twins(tmp_path):
    folder = tmp_path / "bn" / "00"
    folder.mkdir(parents=True)
    (folder / "a.v4_gold_conll").write_text(ONTONOTES)
    (folder / "a.v4_auto_conll").write_text(ONTONOTES)
    (folder / "a.v4_gold_skel").write_text("not a corpus")
    assert len(read_corpus(tmp_path)) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("   7)\n", "   -\n", ":4: a mention of entity 7 never closes"),
        ("(7|(4)", "(4)", ":5: a mention of entity 7 closes, but none is open"),
        ("(7|(4)", "(seven", ":4: the last column"),
        ("#end document\n#begin", "#begin", ":11: '#end document' is missing"),
        ("#begin document (bn/radio/00/radio_0001); part 001\n", "", ":12: '#begin document'"),
    ],
)
def test_a_fault_gives_its_file_and_line(tmp_path, old, new, message):
    with pytest.raises(CoreflinkError, match=f"key.conll{message}"):
        read(tmp_path, ONTONOTES.replace(old, new))


def test_a_file_cut_short_is_refused(tmp_path):
    with pytest.raises(CoreflinkError, match=":12: this document has no '#end document'"):
        read(tmp_path, ONTONOTES.removesuffix("#end document\n"))
