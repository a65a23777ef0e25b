import gzip
import lzma
from pathlib import Path

import pytest

from joint import CoreflinkError
from joint.corpus.inputs import Corpus, Record


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(files, **options):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    reports = []
    paths = list(dict.fromkeys(Path(Path(name).parts[0]) for name in files))
    corpus = Corpus(paths=paths, max_characters=50, report=reports.append, **options)
    records = list(corpus)
    assert (corpus.count(), corpus.skipped) == (len(records), len(reports))
    return records, reports


def test_a_text_file_keeps_its_line_ends_and_loses_its_byte_order_mark():
    assert read({"a.txt": b"\xef\xbb\xbfA\r\nB"}) == ([Record("a.txt", "A\r\nB")], [])


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r", b"\n  \n"])
def test_jsonl_as_people_save_it(ending):
    lines = [b'\xef\xbb\xbf{"id": 7, "text": "A"}', b'\xef\xbb\xbf{"id": "b", "text": "", "x": 1}']
    records, reports = read({"a.JSONL.gz": gzip.compress(ending.join(lines))})
    assert (records, reports) == ([Record(7, "A"), Record("b", "")], [])


def test_a_folder_is_read_in_order_without_hidden_files_or_the_output():
    files = {
        "d/z/c.txt.xz": lzma.compress(b"C"),
        "d/b.jsonl": b'{"text": "B"}',
        "d/a": b"A",
        "d/.DS_Store": b"\0",
        "d/.git/x": b"X",
        "d/out.jsonl": b'{"text": "old"}',
    }
    records, reports = read(files, output=Path("d/out.jsonl"))
    assert records == [Record("d/a", "A"), Record("d/b.jsonl:1", "B"), Record("d/z/c.txt.xz", "C")]
    assert not reports


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"text": "A"', "not JSON"),
        (b'["A"]', '"text" is a string'),
        (b'{"text": null}', '"text" is a string'),
        (b'{"text": "A", "id": [1]}', '"id" must be'),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b'{"text": "\\ud83d"}', "not UTF-8"),
        (b'{"text": "' + b"a" * 51 + b'"}', "longer than 50 characters"),
        (b'{"text": "' + b"a" * 9000 + b'"}', "line is longer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_reported_with_its_line_and_skipped(line, reason):
    records, (report,) = read({"a.jsonl": b'{"text": "A"}\n' + line + b'\n{"text": "C"}\n'})
    assert records == [Record("a.jsonl:1", "A"), Record("a.jsonl:3", "C")]
    assert report.startswith("a.jsonl:2") and reason in report


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", "café".encode("latin-1"), "not UTF-8"),
        ("a.txt", "Ann".encode("utf-16-le"), "not UTF-8"),
        ("a.jsonl", '{"text": "A"}\n{"text": "B"}\n'.encode("utf-16"), "not UTF-8"),
        ("a.jsonl", b'[\n{"text": "A"},\n{"text": "B"}\n]', "JSON array"),
        ("a.txt", b"a" * 51, "longer than 50"),
        ("a.txt.gz", gzip.compress(b"Ann ran.", mtime=0)[:-9], "cannot read"),
    ],
)
def test_a_bad_file_is_reported_once_and_skipped(name, content, reason):
    records, (report,) = read({name: content, "b.txt": b"B"})
    assert records == [Record("b.txt", "B")]
    assert name in report and reason in report


def test_missing_and_overwritten_inputs_are_refused_before_any_work():
    with pytest.raises(CoreflinkError, match=r"no such file: gone\.txt"):
        Corpus(paths=[Path("gone.txt")], max_characters=9, report=print)
    with pytest.raises(CoreflinkError, match="would overwrite"):
        read({"a.jsonl": b""}, output=Path("./a.jsonl"))
