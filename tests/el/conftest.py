"""A wiki small enough to work through by hand, and a tiny ELQ trained on it."""

import json
import shutil

import pytest

from indexes.knowledge_base import KnowledgeBase
from kb_build.build import BuildConfig, build_kb

PLANET, METAL = "[[Mercury (planet)|Mercury]]", "[[Mercury (element)|Mercury]]"
# Eight pages hold links. In-links: the planet 3, Venus 4 (two shared with the planet),
# the element 2 and Thermometer 2 (the same two).
PAGES = {
    "Mercury (planet)": "Mercury is the planet that orbits nearest to the Sun.",
    "Mercury (element)": "Mercury is a chemical element, a liquid metal.",
    "Venus": "Venus is the second planet from the Sun.",
    "Thermometer": "A thermometer is an instrument that measures temperature.",
    "New York": "It is a large city in North America.",
    "New York Times": "It is a daily newspaper.",
    "United States": "It is a country in North America.",
    "Ottoline Varga": "Ottoline Varga is a Hungarian singer.",
    "America": "#REDIRECT [[United States]]",
    "Page one": f"The probe passed {PLANET} and then [[Venus]] in spring.",
    "Page two": f"At dusk both {PLANET} and bright [[Venus]] can be seen.",
    "Page three": f"A year on {PLANET} is over very soon for us.",
    "Page four": f"Liquid {METAL} rises inside a [[thermometer]] when warm.",
    "Page five": f"Never spill the {METAL} from a broken [[thermometer]] at home.",
    "Page six": "Thick clouds hide [[Venus]] from all of us.",
    "Page seven": "They read the [[New York Times]] all over the [[United States|US]] daily.",
    "Page eight": "One sees [[Venus]] from [[New York]], said [[Ottoline Varga]] to us.",
}


@pytest.fixture(scope="session")
def wiki(write_dump, tmp_path_factory):
    """A folder with the KB in kb/ and the exported articles."""
    folder = tmp_path_factory.mktemp("wiki")
    dump = write_dump(folder / "dump.xml", PAGES)
    build_kb(
        BuildConfig(dumps=[dump], out=folder / "kb", export_articles=folder / "articles.jsonl")
    )
    return folder


@pytest.fixture(scope="session")
def kb(wiki):
    return KnowledgeBase(wiki / "kb")


@pytest.fixture
def kb_copy(wiki, tmp_path):
    return shutil.copytree(wiki / "kb", tmp_path / "kb")


@pytest.fixture(scope="session")
def training_command(wiki, tiny_bert, tmp_path_factory):
    """The arguments of a tiny `train elq`, all but --out."""
    names = {"venus": "Venus", "mercury": "Mercury (planet)", "new york": "New York"}
    labels = [{"end": 9 + len(form), "title": title} for form, title in names.items()]
    labels += [{"end": 14, "qid": f"Q{number}"} for number in range(1, 20)]
    questions = tmp_path_factory.mktemp("questions") / "questions.jsonl"
    with questions.open("w") as file:
        for form, label in zip([*names, *["zorbu"] * 19], labels, strict=True):
            record = {"text": f"where is {form}?", "mentions": [{"start": 9, **label}]}
            print(json.dumps(record), file=file)
    inputs = ["--kb", wiki / "kb", "--articles", wiki / "articles.jsonl", "--questions", questions]
    sizes = ["--width", 16, "--sentences", 32, "--epochs", 2, "--encoder", tiny_bert]
    return ["train", "elq", *map(str, inputs + sizes)]


@pytest.fixture(scope="session")
def tiny_weights(training_command, tmp_path_factory):
    from joint.cli import main

    folder = tmp_path_factory.mktemp("elq")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREFLINK_CACHE", str(folder / "cache"))
        assert main([*training_command, "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def tiny_elq(tiny_weights, monkeypatch):
    """Makes the tiny weights the ones in use."""
    monkeypatch.setenv("COREFLINK_CACHE", str(tiny_weights / "cache"))
    monkeypatch.setenv("COREFLINK_ELQ", str(tiny_weights))
    return tiny_weights
