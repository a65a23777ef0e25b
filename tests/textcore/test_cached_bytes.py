from textcore.files import cached_bytes


def test_bytes_are_made_once_and_again_when_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFLINK_CACHE", str(tmp_path))
    assert cached_bytes("key", lambda: b"first") == b"first"
    assert cached_bytes("key", lambda: b"second") == b"first"
    (stored,) = tmp_path.glob("*/*")
    stored.write_bytes(stored.read_bytes()[:-1])
    assert cached_bytes("key", lambda: b"third") == b"third"


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("COREFLINK_CACHE", str(tmp_path / "file"))
    assert cached_bytes("key", lambda: b"made") == b"made"
