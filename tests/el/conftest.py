"""A wiki small enough to work through by hand, and a tiny ELQ trained on it."""

import json
import shutil
import string
from xml.sax.saxutils import escape

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers.implementations import BertWordPieceTokenizer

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
def wiki(tmp_path_factory):
    """A folder with the KB in kb/ and the exported articles."""
    folder = tmp_path_factory.mktemp("wiki")
    pages = "".join(
        f"<page>\n<title>{title}</title><ns>0</ns><id>{number}</id>"
        f"<revision><text>{escape(text)}</text></revision>\n</page>\n"
        for number, (title, text) in enumerate(PAGES.items(), 1)
    )
    dump = folder / "dump.xml"
    dump.write_text(
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">\n'
        f"{pages}</mediawiki>\n"
    )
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
def tiny_bert(tmp_path_factory):
    """One random layer of width 32, which spells every word letter by letter."""
    folder = tmp_path_factory.mktemp("bert")
    letters = string.ascii_lowercase
    words = sorted({word for text in PAGES.values() for word in text.lower().split()})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[unused2]", *letters]
    pieces += [f"##{letter}" for letter in letters] + [w for w in words if w.isalpha()]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    BertWordPieceTokenizer(vocabulary).save(str(folder / "tokenizer.json"))
    config = {"model_type": "bert", "hidden_size": 32, "max_position_embeddings": 64}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))

    rng, layer = np.random.default_rng(0), "encoder.layer.0"
    tables = {"word": len(vocabulary), "position": 64, "token_type": 2}
    weights = {
        f"embeddings.{k}_embeddings.weight": rng.normal(size=(n, 32)) for k, n in tables.items()
    }
    linears = [f"attention.self.{role}" for role in ("query", "key", "value")]
    for name in [*linears, "attention.output.dense", "intermediate.dense", "output.dense"]:
        weights[f"{layer}.{name}.weight"] = rng.normal(0, 0.1, (32, 32))
        weights[f"{layer}.{name}.bias"] = np.zeros(32)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        weights[f"{name}.LayerNorm.weight"] = np.ones(32)
        weights[f"{name}.LayerNorm.bias"] = np.zeros(32)
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / "model.safetensors")
    return folder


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
