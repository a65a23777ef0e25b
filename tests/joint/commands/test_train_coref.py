import json

from coref.corpora import format_conll2012
from coref.document import GoldDocument
from joint.cli import main
from textcore.words import join_words

STORIES = [
    ("Ada met Charles . | She thanked him .", [[(0, 1), (4, 5)], [(2, 3), (6, 7)]]),
    ("London is large . | It has a river .", [[(0, 1), (4, 5)]]),
]


def test_a_model_trained_on_a_users_corpus_learns_it(tiny_bert, tmp_path, capsys):
    corpus, model = tmp_path / "train.conll", tmp_path / "model"
    documents = [
        GoldDocument(f"story{n}", join_words([s.split() for s in text.split("|")]), clusters)
        for n, (text, clusters) in enumerate(STORIES)
    ]
    corpus.write_text("".join(map(format_conll2012, documents)))
    training = f"train coref --train {corpus} --encoder {tiny_bert} --epochs 30 --out {model}"
    assert main(training.split()) == 0
    assert main(["evaluate", "coref", str(corpus), "--model", str(model), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["conll_f1"] > 0.9


def test_a_model_and_an_encoder_exclude_each_other(tmp_path, capsys):
    assert main(f"train coref --train x --model a --encoder b --out {tmp_path}".split()) == 1
    assert "drop --model or --encoder" in capsys.readouterr().err
