"""Which records are documents that a database holds already."""

import json
from pathlib import Path

import pytest

from joint import cli
from joint.corpus.database.reader import open_reader
from joint.corpus.database.writer import open_writer
from joint.corpus.records import Record


@pytest.fixture
def annotate(tiny_kb, sql, check, capsys):
    def run(*words):
        flags = [f"--kb={tiny_kb.path}", "--linker=tagme", "--no-coref"]
        assert cli.main(["annotate", *flags, *map(str, words)]) == 0
        return capsys.readouterr().err

    return run


def write_jsonl(*records):
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))


def test_a_folder_is_stored_once_by_whatever_path(annotate, sql, tmp_path, monkeypatch):
    Path("news").mkdir()
    Path("news/a.txt").write_text("London")
    Path("news/b.csv").write_text("text,by\nParis,Ann\nParis,Bo\n")
    annotate("news", "-o", "news.db")
    annotate(tmp_path / "news", "-o", "news.db")
    monkeypatch.chdir("news")
    assert "Added 0 documents to ../news.db (3 were there" in annotate(".", "-o", "../news.db")
    ids = sql("SELECT id FROM documents ORDER BY rowid", "../news.db")
    assert ids == [(str(Path("news", name)),) for name in ("a.txt", "b.csv:2", "b.csv:3")]


@pytest.mark.parametrize(
    ("name", "later", "stored"),
    [
        ("a.csv", "Venus,0 London,1 Paris,2", "London,1 Paris,2 Venus,0"),
        ("a.csv", "Paris,2 London,9", "London,9 Paris,2"),
        ("a.csv", "London,1 London,3 London,1", "London,1 Paris,2 London,3"),
        ("b.csv", "London,1 Paris,3", "London,1 Paris,2 Paris,3"),
    ],
    ids=["a row on top", "a corrected date", "the same words again", "another file"],
)
def test_rows_without_ids_are_known_by_their_content(annotate, sql, name, later, stored):
    Path("a.csv").write_text("text,date\nLondon,1\nParis,2\n")
    annotate("a.csv", "-o", "news.db")
    Path(name).write_text("\n".join(["text,date", *later.split()]))
    for _ in range(2):
        annotate(name, "-o", "news.db")
        rows = sql("SELECT text || ',' || date FROM documents ORDER BY rowid")
        assert [row for (row,) in rows] == stored.split()


def test_many_rows_with_one_text_all_gain_a_new_column(annotate, sql):
    Path("a.csv").write_text("text,n\n" + "".join(f"Thanks,{n}\n" for n in range(120)))
    annotate("a.csv", "-o", "news.db")
    Path("b.csv").write_text("text,n,m\n" + "".join(f"Thanks,{n},{n}\n" for n in range(120)))
    assert "fields of 120 documents" in annotate("b.csv", "-o", "news.db")
    assert sql("SELECT count(*), sum(n = m) FROM documents") == [(120, 120)]


def test_a_file_with_a_new_text_is_another_document(annotate, sql):
    for text in ("London", "Paris", "Paris"):
        Path("today.txt").write_text(text)
        annotate("today.txt", "-o", "news.db")
    first, second = sql("SELECT id, text FROM documents ORDER BY rowid")
    assert first == ("today.txt", "London") and second[0].startswith("today.txt#")


def test_ids_and_values_are_kept_as_given(annotate, sql):
    given = [(7, 2134), ("007", "02134"), ("7.0", 2.0), ("1e3", "1e3"), (1000, 5)]
    write_jsonl(*({"id": key, "text": f"London {key}", "code": code} for key, code in given))
    annotate("in.jsonl", "-o", "news.db")
    assert repr(sql("SELECT id, code FROM documents ORDER BY rowid")) == repr(given)
    assert sql("SELECT document FROM mentions ORDER BY rowid") == [(key,) for key, _ in given]
    with open_reader(Path("news.db")) as reader:
        assert [reader.document(key)["id"] for key in ("7", "007")] == [7, "007"]
    Path("in.csv").write_text("id,text\n7,London 7\n")
    assert "Added 0" in annotate("in.csv", "-o", "news.db")


def test_new_and_corrected_fields_are_stored_and_searched(annotate, sql):
    write_jsonl({"id": "a", "text": "London", "date": "2026-01-01", "by": "Ann", "ok": True})
    annotate("in.jsonl", "-o", "news.db")
    write_jsonl({"id": "a", "text": "London", "date": "2026-02-02", "title": "Fog", "ok": True})
    assert "changed fields of 1 document" in annotate("in.jsonl", "-o", "news.db")
    assert "fields" not in annotate("in.jsonl", "-o", "news.db")
    assert sql("SELECT date, by, title FROM documents") == [("2026-02-02", "Ann", "Fog")]
    with open_reader(Path("news.db")) as reader:
        assert reader.documents_with([], "fog") == {"a"}


def test_progress_counts_a_repeated_record_once(add, named, tmp_path):
    old, new = named("{Leeds}0N", "L"), named("{York}0N", "L")
    add(old)
    records = [Record(each.id, each.text, {}) for each in (old, new, new)]
    with open_writer(tmp_path / "news.db", pytest.fail) as writer:
        annotated = [new for _ in writer.new_records(records)]
        writer.add_all(annotated, {})
    assert (writer.added, writer.already_held) == (1, 2)
    assert len(annotated) + writer.passed_over == len(records)
