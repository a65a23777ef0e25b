"""ELQ's machinery, on a tiny random encoder."""

import numpy as np
import pytest
from filelock import FileLock
from scipy.special import expit

from el.elq.biencoder import BiEncoder, PlainElqLinker
from el.elq.entity_encoder import EntityEncoder, EntityPooler, EntitySettings
from el.elq.mention_encoder import MentionEncoder, short_spans
from el.elq.proposals import propose
from el.linkers import open_linker
from el.spelling import MATCH_FEATURES, Spelling, compare, respelt_senses
from indexes.additions import Addition, save_additions
from indexes.catalog import Entity
from indexes.knowledge_base import KnowledgeBase
from indexes.vectors import VECTORS_FILE
from kb_build import embed
from kb_build.embed import embed_entities
from textcore.errors import CoreflinkError
from textcore.executors import open_executor

TEXTS = ["where is venus?", "", "İ 😀 Mercury\r\nand New York. " * 30, "?", "venus [SEP] mercury"]


def test_an_entity_is_its_title_and_the_gist_of_its_description(tiny_bert):
    pooler = EntityPooler(EntitySettings(encoder=str(tiny_bert), pieces=12))

    def pieces(title, description):
        ids = pooler.ids(Entity(id=0, title=title, description=description))
        return [pooler.encoder.pieces.tokenizer.id_to_token(each) for each in ids]

    assert " ".join(pieces("X", "Y (a (b) c) is liquid. It is")) == (
        "[CLS] x [unused2] y is liquid [UNK] [SEP]"
    )
    assert pieces("x " * 20, "is " * 20)[-4:] == ["x", "x", "[unused2]", "[SEP]"]


def test_embedding_stops_says_what_is_left_and_resumes(tiny_elq, kb_copy, monkeypatch, capsys):
    monkeypatch.setattr(embed, "CHUNK", 5)
    assert embed_entities(kb_copy, time_limit=0) == 5
    assert "5 of 16 entities" in (message := capsys.readouterr().err)
    assert "would take about" in message and "coreflink kb embed" in message
    kb = KnowledgeBase(kb_copy)
    assert kb.manifest.entity_encoder == EntityEncoder.load().fingerprint
    partly_stored = BiEncoder.open(kb).entities.vectors(range(16))
    assert embed_entities(kb_copy) == embed_entities(kb_copy) == 16
    assert BiEncoder.open(kb).entities.stored.get(range(16)) == pytest.approx(
        partly_stored, abs=1e-5
    )


def test_embedding_on_ray_gives_the_same_vectors(tiny_elq, kb_copy, monkeypatch, ray_address):
    monkeypatch.setattr(embed, "CHUNK", 5)
    embed_entities(kb_copy)
    alone = (kb_copy / VECTORS_FILE).read_bytes()
    with open_executor(ray_address=ray_address) as executor:
        assert embed_entities(kb_copy, executor=executor, restart=True) == 16
    assert (kb_copy / VECTORS_FILE).read_bytes() == alone


def test_another_encoders_vectors_are_refused_until_remade(tiny_elq, kb_copy):
    embed_entities(kb_copy)
    origin = kb_copy / "vectors.json"
    origin.write_text(origin.read_text().replace(EntityEncoder.load().fingerprint, "other"))
    for attempt in (
        lambda: BiEncoder.open(KnowledgeBase(kb_copy)),
        lambda: embed_entities(kb_copy),
    ):
        with pytest.raises(CoreflinkError, match=r"kb embed --kb .* --restart"):
            attempt()
    embed_entities(kb_copy, restart=True)
    assert len(BiEncoder.open(KnowledgeBase(kb_copy)).entities.stored) == 16


def test_two_processes_do_not_embed_one_kb(tiny_elq, kb_copy):
    with (
        FileLock(kb_copy / ".vectors.lock"),
        pytest.raises(CoreflinkError, match="another process"),
    ):
        embed_entities(kb_copy)


def test_an_added_entity_is_encoded_on_demand(tiny_elq, kb_copy):
    embed_entities(kb_copy)
    save_additions(kb_copy, [Addition(title="Zorb", description="a toy", aliases=[], types=[])])
    kb = KnowledgeBase(kb_copy)
    store = BiEncoder.open(kb).entities
    assert (store.vectors([0, 16])[1] == store.encoder.encode(kb.added)[0]).all()
    assert store.neighbours(store.vectors([16, 3]), 1) == [[16], [3]]


def test_only_the_plain_linker_needs_stored_vectors(tiny_elq, kb):
    assert open_linker("elq", kb, threshold=0).link(["where is venus?"])[0]
    with pytest.raises(CoreflinkError, match="kb embed"):
        PlainElqLinker(BiEncoder.open(kb))


@pytest.mark.parametrize("name", ["elq", "elq-plain"])
def test_links_are_apart_and_alike_in_any_batch(tiny_elq, kb_copy, name):
    embed_entities(kb_copy)
    linker = open_linker(name, KnowledgeBase(kb_copy), threshold=1e-4)
    together = linker.link(TEXTS)
    assert together == [linker.link([text])[0] for text in TEXTS]
    assert together[1] == [] and together[2][-1].end > 0.9 * len(TEXTS[2])
    bounds = [offset for link in together[2] for offset in (link.start, link.end)]
    assert bounds == sorted(bounds)


def test_a_long_text_is_proposed_in_parts_without_loss(tiny_elq, kb, monkeypatch):
    model = BiEncoder.open(kb)
    [text] = model.mentions.encode([TEXTS[2]])

    def spans(at_once):
        monkeypatch.setattr("el.elq.proposals._SPANS_AT_ONCE", at_once)
        (parts,) = propose([text], kb.anchors.lookup_many, model.entities)
        return [part.spans for part in parts]

    assert len(spans(16)) > len(spans(10_000)) == 1
    assert np.concatenate(spans(16)).tolist() == spans(10_000)[0].tolist()


def test_inference_agrees_with_the_model_in_training(tiny_elq):
    import torch

    from el.elq.mention_encoder import load_heads
    from el.training.model import MentionModel, examples
    from el.training.passages import Passage, Target

    settings, heads = load_heads(tiny_elq)
    model = MentionModel(settings=settings, width=16, tuning=tiny_elq / "tuning")
    model.heads.load_state_dict({name: torch.tensor(each) for name, each in heads.items()})
    passage = Passage("Is New York far?", [Target(3, 11, 0)])
    with torch.no_grad():
        output = model.eval()(examples(passage, model.pieces, settings))

    [text] = MentionEncoder().encode([passage.text])
    assert (
        text.vectors(np.array([text.words.covering((3, 11))]))[0] @ output.vectors[0].numpy() > 0.99
    )
    spans = short_spans(text.pieces, settings.span_pieces)
    signs = np.where((spans == [1, 3]).all(axis=1), 1, -1)
    loss = -np.log(expit(signs * text.logits(spans))).sum()
    assert loss == pytest.approx(output.mention_loss.item(), rel=0.03)


def test_spans_are_limited_in_pieces():
    assert short_spans(np.array([0, 1, 3, 7]), 3).tolist() == [[0, 1], [0, 2], [1, 2]]


def test_spelling_features():
    def features(phrase, title, *context):
        values = compare(Spelling.of(phrase), Spelling.of_title(title), frozenset(context))
        return dict(zip(MATCH_FEATURES, values, strict=True))

    assert features("sao tome", "São Tomé (island)")["same_words"]
    assert features("paris", "Paris, Texas", "texas")["title_in_context"] == 1
    assert features("varga", "Ottoline Varga")["title_in_phrase"] == 0.5
    assert features("N.Y.T.", "New York Times")["initials"]


@pytest.mark.parametrize("typed", ["thermmeter", "thermomteer", "thermometter", "thurmometer"])
def test_one_typing_error_is_mended(kb, typed):
    assert list(respelt_senses(kb.anchors.lookup_many, typed, 3)) == [kb.find_title("Thermometer")]
