import errno
import json
import os

import pytest

from indexes.additions import Addition, save_additions
from indexes.knowledge_base import KnowledgeBase
from kb_build import build, dictionary, dump, occurrences, parse, workspace
from kb_build.build import BuildConfig, build_kb
from textcore.errors import CoreflinkError


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".json"}


def titles(kb):
    return {entity.title for entity in kb.entities(range(len(kb)))}


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(dump, "CHUNK_BYTES", 6000)


def test_workers_and_chunks_do_not_change_the_kb(tiny_dump, tiny_kb, tmp_path, small_chunks):
    build_kb(BuildConfig(dumps=[tiny_dump], out=tmp_path / "it's [a] kb*", workers=2))
    assert contents(tmp_path / "it's [a] kb*") == contents(tiny_kb.path)
    assert len(list(tmp_path.iterdir())) == 1


def test_senses_counted_in_ranges_give_the_same_kb(tiny_dump, tiny_kb, tmp_path, monkeypatch):
    monkeypatch.setattr(dictionary, "LINKS_AT_ONCE", tiny_kb.manifest.counts["links"] // 7)
    build_kb(BuildConfig(dumps=[tiny_dump], out=tmp_path / "kb"))
    assert contents(tmp_path / "kb") == contents(tiny_kb.path)


def test_ray_gives_the_same_kb(tiny_dump, tiny_kb, tmp_path, small_chunks, ray_address):
    build_kb(BuildConfig(dumps=[tiny_dump], out=tmp_path / "kb", ray_address=ray_address))
    assert contents(tmp_path / "kb") == contents(tiny_kb.path)


def test_a_page_in_two_files_counts_once(tiny_dump, tiny_kb, tmp_path):
    (tmp_path / "copy.bz2").write_bytes(tiny_dump.read_bytes())
    build_kb(BuildConfig(dumps=[tiny_dump, tmp_path / "copy.bz2"], out=tmp_path / "kb"))
    assert contents(tmp_path / "kb") == contents(tiny_kb.path)


def test_redirects_and_pages_that_are_no_entities(build_wiki):
    kb = build_wiki(
        {
            "Oak": "[[A|oak]] [[Loop|tree]] [[Elm's]] [[Elm|Elm's]] [[Trees|elm]] [[Gone|elm]]",
            "Elm": "{{Infobox|kin=[[A|big one]]}}",
            "A": "#REDIRECT [[b#Leaves]]",
            "B": "#REDIRECT [[Oak]]",
            "Loop": "#REDIRECT [[Pool]]",
            "Pool": "#REDIRECT [[Loop]]",
            "Trees": "[[Oak]] {{Disambiguation|plant}}",
            "List of oaks": "[[Oak]]",
            "Talk:Oak": "[[Oak]]",
        }
    )
    assert titles(kb) == {"Oak", "Elm"}
    assert kb.find_title("A") == kb.find_title("Oak")
    assert kb.find_title("Loop") is kb.find_title("Trees") is kb.anchors.lookup("tree") is None
    assert kb.inlinks.count([kb.find_title("Oak")]) == [2]  # Elm and the list, but not itself
    elm, boxed = kb.anchors.lookup("elm"), kb.anchors.lookup("big one")
    assert (elm.missing_links, elm.senses[0].links, elm.senses[0].commonness) == (1, 1, 2 / 3)
    assert (boxed.pages_linking, boxed.senses[0].links) == (0, 1)


def test_another_wiki_has_its_own_namespaces_case_and_addresses(build_wiki):
    kb = build_wiki(
        {
            "köln": "[[Datei:Dom|mini|Der [[Dom]]]] Köln hat [[Dom]]türme.[[Kategorie:Stadt]]",
            "Dom": "Steht in [[köln]]. He is a poet.",
            "Koeln": "#WEITERLEITUNG [[köln]]",
            "Kategorie:Stadt": "",
        },
        language="de",
        case="case-sensitive",
        namespaces={6: "Datei", 14: "Kategorie"},
    )
    city = kb.entity(kb.find_title("Koeln"))
    assert city.url == "https://de.wikipedia.org/wiki/k%C3%B6ln"
    assert city.description == "Köln hat Domtürme."
    assert kb.find_title("Köln") is None
    assert kb.entity(kb.anchors.lookup("domtürme").senses[0].entity).types == ()


def test_a_pathological_page_is_named_and_stays_an_entity(build_wiki):
    kb = build_wiki({"Bad": "[[a|" * 5000, "Good": "[[Bad]]"})
    assert kb.manifest.skipped_pages == ["Bad (too many unclosed brackets)"]
    assert titles(kb) == {"Bad", "Good"}


def test_exported_links_have_resolved_titles(tiny_dump, tmp_path):
    path = tmp_path / "articles.jsonl"
    build_kb(BuildConfig(dumps=[tiny_dump], out=tmp_path / "kb", export_articles=path))
    engine = json.loads(path.read_text().splitlines()[2])
    links = [(engine["text"][m["start"] : m["end"]], m["title"]) for m in engine["mentions"]]
    assert (engine["id"], engine["title"]) == (3, "Analytical Engine")
    assert links[:2] == [("mathematicians", "Mathematician"), ("Babbage", "Charles Babbage")]


def test_a_build_stopped_in_every_stage_resumes(
    tiny_dump, tiny_kb, tmp_path, monkeypatch, small_chunks, capsys
):
    config = BuildConfig(dumps=[tiny_dump], out=tmp_path / "kb")
    monkeypatch.setattr(occurrences, "CHECKPOINT_SECONDS", -1)
    for module, name, calls_allowed in [
        (parse, "read_pages", 1),
        (build, "resolve_links", 0),
        (build, "collect_anchors", 0),
        (occurrences, "_count_part", 1),
        (build, "assemble", 0),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(module, name, interrupting(getattr(module, name), calls_allowed))
            with pytest.raises(KeyboardInterrupt):
                build_kb(config)
        assert not config.out.exists()
    capsys.readouterr()
    build_kb(config)
    assert capsys.readouterr().err.count("done before") == 4
    assert contents(config.out) == contents(tiny_kb.path)


def interrupting(function, calls_allowed):
    """The function does its work, but its caller never hears of it."""
    calls = iter(range(calls_allowed))

    def interrupted(*arguments):
        result = function(*arguments)
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return result

    return interrupted


def test_a_rebuild_keeps_the_users_rows_and_files(write_dump, tiny_kb_copy, tmp_path):
    save_additions(tiny_kb_copy, [Addition(title="Zorblat", aliases=[], types=[])])
    for name in ("vectors-backup.faiss", "vectors.faiss"):
        (tiny_kb_copy / name).touch()
    build_kb(BuildConfig(dumps=[write_dump(tmp_path / "new.xml", {"Oak": ""})], out=tiny_kb_copy))
    assert titles(KnowledgeBase(tiny_kb_copy)) == {"Oak", "Zorblat"}
    assert (tiny_kb_copy / "vectors-backup.faiss").exists()
    assert not (tiny_kb_copy / "vectors.faiss").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a MediaWiki dump"),
        (b"<html><p>Not found</p></html>", "not a MediaWiki dump"),
        (b"BZh91AY&SY junk", "corrupt"),
        (b"<mediawiki></mediawiki>", "no articles"),
        (b"<mediawiki><page><title>A</title>", "truncated"),
        (b"<mediawiki><page><title>\xff</title></page></mediawiki>", "corrupt"),
        (b"<mediawiki><page><title>A</title></page></mediawiki>", "<ns>"),
        (
            b"<mediawiki><page><title>A</title><ns>0</ns><id>%d</id></page></mediawiki>" % 10**24,
            "'A' has an id of over 18 digits",
        ),
    ],
)
def test_a_bad_dump_leaves_the_kb_as_it_was(tiny_kb, tiny_kb_copy, tmp_path, content, message):
    (tmp_path / "bad.xml").write_bytes(content)
    with pytest.raises(CoreflinkError, match=message):
        build_kb(BuildConfig(dumps=[tmp_path / "bad.xml"], out=tiny_kb_copy))
    assert contents(tiny_kb_copy) == contents(tiny_kb.path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["bad.xml", "kb"]


def test_a_rebuild_killed_between_its_renames_loses_nothing(tiny_dump, tiny_kb_copy, tmp_path):
    previous = tmp_path / "kb.building" / "previous"
    previous.mkdir(parents=True)
    (previous.parent / "lock").touch()
    (previous / "notes.txt").write_text("mine")
    build_kb(BuildConfig(dumps=[tiny_dump], out=tiny_kb_copy))
    assert (tiny_kb_copy / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize(("folder", "message"), [("kb", "is not a KB"), ("kb.building", "the way")])
def test_a_folder_of_other_files_is_not_touched(tiny_dump, tmp_path, folder, message):
    names = ["catalog.db", "manifest.json", "plan.json", "vectors/logo.svg"]
    (tmp_path / folder / "vectors").mkdir(parents=True)
    for name in names:
        (tmp_path / folder / name).write_text("{}")
    with pytest.raises(CoreflinkError, match=message):
        build_kb(BuildConfig(dumps=[tiny_dump], out=tmp_path / "kb"))
    assert [(tmp_path / folder / name).read_text() for name in names] == ["{}"] * 4


def test_a_kb_is_built_again_only_if_it_would_differ(write_dump, tmp_path, capsys):
    def builds(**options):
        build_kb(BuildConfig(dumps=[tmp_path / "a.xml"], out=tmp_path / "kb", **options))
        return "Parsing" in capsys.readouterr().err

    write_dump(tmp_path / "a.xml", {"Oak": "[[Elm]]"})
    assert [builds(), builds(), builds(restart=True)] == [True, False, True]
    export = tmp_path / "articles.jsonl"
    assert [builds(export_articles=export) for _ in range(2)] == [True, False]
    (tmp_path / "kb" / "catalog.db").write_text("damaged")
    assert builds()
    write_dump(tmp_path / "a.xml", {"Oak": "[[Ash]] too"})
    assert builds()


def test_two_builds_do_not_share_a_folder(tiny_dump, tmp_path):
    with (
        workspace.open_workspace(tmp_path / "kb"),
        pytest.raises(CoreflinkError, match="another build"),
    ):
        build_kb(BuildConfig(dumps=[tiny_dump], out=tmp_path / "kb"))


def test_disk_space_is_checked_before_and_reported_during(tiny_dump, tmp_path, monkeypatch):
    def fill_disk(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    config = BuildConfig(dumps=[tiny_dump], out=tmp_path / "kb")
    monkeypatch.setattr(parse, "read_pages", fill_disk)
    with pytest.raises(CoreflinkError, match="disk is full"):
        build_kb(config)
    monkeypatch.setitem(workspace.DISK_PER_BYTE, ".bz2", 1e15)
    with pytest.raises(CoreflinkError, match="needs about"):
        build_kb(config)
