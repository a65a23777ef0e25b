"""Train the coreference model. An interrupted run resumes from its last epoch.

examples:
  coreflink train coref --train ontonotes/train --dev ontonotes/development --out my-model
  coreflink train coref --data data/coref --out runs/coref
"""

from __future__ import annotations

import argparse
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from coref.options import LINKING_SCHEMES, SCHEMES
from textcore.errors import CoreflinkError

if TYPE_CHECKING:
    from coref.model.config import RankerConfig
    from coref.model.ranker import SpanRanker
    from coref.model.word_embedder import WordEmbedder
    from coref.training.examples import Example
    from coref.training.recipe import Source
    from coref.training.teacher import Teacher
    from textcore.training.loop import Schedule

_MIXTURES = ("frozen", "taught", "gold", "news", "final")
_ENCODER_RATE = 0.4
"""Of the ranker's, where the encoder's own weights are tuned."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("--train", type=Path, nargs="+", metavar="PATH", help="your corpus, files or folders")
    source("--data", type=Path, metavar="DIR", help="the public corpora of the shipped model")
    add = parser.add_argument
    add("--dev", type=Path, metavar="PATH", help="with --train: chooses the best epoch")
    add("--articles", type=Path, metavar="FILE", help="also learn from a dump's exported links")
    add("--scheme", choices=SCHEMES, default="ontonotes", help="how --train and --dev are labelled")
    add("--out", type=Path, required=True, metavar="DIR", help="where the model is saved")
    add("--work", type=Path, metavar="DIR", help="for the encoder's cached states (default: --out)")
    add("--mixture", choices=_MIXTURES, help="with --data: what to learn from")
    add("--model", metavar="NAME", help="start from this folder or shipped model")
    add("--teacher", metavar="NAME", help="with --data: learn from this folder or shipped model")
    afresh = parser.add_mutually_exclusive_group().add_argument
    afresh("--encoder", metavar="NAME", help="start afresh on this BERT-family name or folder")
    afresh("--word-vectors", type=Path, nargs="+", metavar="FILE", help="or on GloVe's or the like")
    afresh("--word-vectors-from", metavar="NAME", help="or on this encoder's embedding table")
    add("--layers", type=int, nargs="+", metavar="N", help="the layers of --encoder to read")
    add("--max-span-words", type=int, default=40, metavar="N", help="the widest mention, if afresh")
    add("--epochs", type=int, default=10, metavar="N", help="default: %(default)s")
    add("--learning-rate", type=float, metavar="X", help="default: 0.001 afresh, else 0.0003")
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    change = parser.add_mutually_exclusive_group().add_argument
    change("--adapters", type=int, metavar="RANK", help="tune the encoder too, at this rank")
    change("--tune-encoder", action="store_true", help="tune all the encoder's layers too")
    change("--imitate", action="store_true", help="only teach a fast model the teacher's states")
    change("--prune", type=float, metavar="SHARE", help="only cut the encoder to this much work")


def run(arguments: argparse.Namespace) -> int:
    _check(arguments)
    import torch

    from coref.model.config import EMBEDDER_FOLDER
    from coref.model.ranker import SpanRanker
    from coref.model.word_embedder import WordEmbedder
    from coref.shipped import find_model
    from coref.training.teacher import Teacher

    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    embedder = _fresh_embedder(arguments)
    teacher = tuning = None
    if arguments.teacher:
        teacher = Teacher(
            find_model(arguments.teacher), _states_folder(arguments), arguments.device
        )
    if not _starts_afresh(arguments):
        ranker = SpanRanker.load(folder := find_model(arguments.model))
        tuning = ranker.config.tuning_in(folder)
        embedder = WordEmbedder.load(folder / EMBEDDER_FOLDER) if ranker.config.static else None
    elif teacher:
        # A teacher's labels are too many to be learnt by heart, so little dropout is needed.
        config = replace(_fresh_config(arguments, embedder), input_dropout=0.1, dropout=0.1)
        ranker = teacher.new_student(config)
    else:
        ranker = SpanRanker(_fresh_config(arguments, embedder))
    ranker.config = replace(
        ranker.config, scheme=_scheme(arguments, teacher.ranker if teacher else ranker)
    )
    sources, dev = _read_examples(arguments, ranker.config.scheme)
    if embedder:
        _fit_static(arguments, ranker, embedder, teacher, sources, dev)
    elif arguments.imitate:
        raise CoreflinkError("--imitate is for a model on word vectors; give --word-vectors")
    else:
        fit = _fit_with_encoder if _changes_encoder(arguments) else _fit_ranker_alone
        fit(arguments, ranker, tuning, teacher, sources, dev)
    print(f"Saved in {arguments.out}; use it with --model {arguments.out}", file=sys.stderr)
    return 0


def _check(arguments: argparse.Namespace) -> None:
    if min(arguments.epochs, arguments.max_span_words) < 1:
        raise CoreflinkError("--epochs and --max-span-words must be at least 1")
    if arguments.model and (flag := _encoder_flag(arguments)):
        raise CoreflinkError(f"--model has its own encoder; drop --model or {flag}")
    for flag in ("model", "teacher"):
        if (name := getattr(arguments, flag)) and Path(name).resolve() == arguments.out.resolve():
            raise CoreflinkError(f"--out would overwrite --{flag}; give it another folder")
    if arguments.adapters is not None and arguments.adapters < 1:
        raise CoreflinkError("--adapters must be at least 1")
    if arguments.prune is not None and not 0 < arguments.prune < 1:
        raise CoreflinkError("--prune must lie between 0 and 1")
    if arguments.prune and _starts_afresh(arguments) and not arguments.teacher:
        raise CoreflinkError("--prune needs a trained model; name it with --model")
    if (arguments.teacher or arguments.mixture) and not arguments.data:
        raise CoreflinkError("--teacher and --mixture need the public texts; give --data")
    if arguments.mixture == "taught" and not arguments.teacher:
        raise CoreflinkError("--mixture taught has no labels of its own; give --teacher")
    if arguments.imitate and arguments.mixture != "taught":
        raise CoreflinkError("--imitate needs a teacher's texts; give --mixture taught")


def _encoder_flag(arguments: argparse.Namespace) -> str | None:
    """The flag, if any, that says what a fresh model reads."""
    flags = ("encoder", "word_vectors", "word_vectors_from")
    return next(("--" + each.replace("_", "-") for each in flags if getattr(arguments, each)), None)


def _starts_afresh(arguments: argparse.Namespace) -> bool:
    return not arguments.model and bool(arguments.data or _encoder_flag(arguments))


def _changes_encoder(arguments: argparse.Namespace) -> bool:
    return bool(arguments.adapters or arguments.tune_encoder or arguments.prune)


def _states_folder(arguments: argparse.Namespace) -> Path:
    return (arguments.work or arguments.out) / "states"


def _scheme(arguments: argparse.Namespace, start: SpanRanker) -> str:
    """The scheme that the model will annotate in: that of the labels which it learns from last."""
    if arguments.mixture in ("news", "final"):
        return "news"
    is_own = arguments.train and arguments.scheme in LINKING_SCHEMES
    return str(arguments.scheme if is_own else start.config.scheme)


def _read_examples(
    arguments: argparse.Namespace, scheme: str
) -> tuple[list[Source], list[Example]]:
    from coref.training.article_links import link_examples
    from coref.training.corpora import plain_examples
    from coref.training.recipe import Recipe, Source

    if arguments.data:
        recipe = Recipe(arguments.data, arguments.articles)
        mixture = arguments.mixture or ("gold" if _changes_encoder(arguments) else "frozen")
        return getattr(recipe, mixture)(), recipe.dev(scheme)
    sources = [Source(plain_examples(path, arguments.scheme)) for path in arguments.train]
    if arguments.articles:
        sources.append(Source(link_examples(arguments.articles, 1000), 0.25))
    return sources, plain_examples(arguments.dev, arguments.scheme) if arguments.dev else []


def _schedule(arguments: argparse.Namespace) -> Schedule:
    from textcore.training.loop import Schedule

    rate = arguments.learning_rate or (1e-3 if _starts_afresh(arguments) else 3e-4)
    return Schedule(
        epochs=arguments.epochs,
        learning_rate=rate,
        # Adapters start from nothing, while the ranker is as a rule trained already.
        rates={"encoder.": rate * (3 if arguments.adapters else _ENCODER_RATE)},
        weight_decay=0.05,
        average=0.0 if arguments.tune_encoder or arguments.imitate else 0.997,
    )


def _fit_ranker_alone(
    arguments: argparse.Namespace,
    ranker: SpanRanker,
    tuning: Path | None,
    teacher: Teacher | None,
    sources: list[Source],
    dev: list[Example],
) -> None:
    from coref.model.config import TUNING_FOLDER
    from coref.training.run import Trainer
    from coref.training.states import StateCache

    encoder = ranker.config.open_encoder(tuning, arguments.device)
    ranker.to(encoder.device)
    cache = StateCache(encoder, ranker.config.window_size, _states_folder(arguments))
    trainer = Trainer(ranker=ranker, states=cache, sources=sources, teacher=teacher)
    if _starts_afresh(arguments):
        trainer.fit_input()
    trainer.train(ranker, dev, _schedule(arguments), arguments.out)
    if tuning:
        shutil.copytree(tuning, arguments.out / TUNING_FOLDER, dirs_exist_ok=True)
    ranker.save(arguments.out)


def _fit_with_encoder(
    arguments: argparse.Namespace,
    ranker: SpanRanker,
    tuning: Path | None,
    teacher: Teacher | None,
    sources: list[Source],
    dev: list[Example],
) -> None:
    from coref.training.adapted import RankerWithEncoder
    from coref.training.run import Trainer
    from textcore.devices import resolve_device
    from textcore.training.loop import Epoch

    model = RankerWithEncoder(ranker, tuning).to(resolve_device(arguments.device))
    trainer = Trainer(ranker=ranker, states=model.states, sources=sources, teacher=teacher)
    if _starts_afresh(arguments):
        trainer.fit_input()
    if arguments.prune:
        model.prune(trainer.draw(Epoch(0)), lambda each: trainer.loss([each]), arguments.prune)
    else:
        if arguments.adapters:
            model.add_adapters(arguments.adapters)
        trainer.train(model, dev, _schedule(arguments), arguments.out)
    model.save(arguments.out)


def _fit_static(
    arguments: argparse.Namespace,
    ranker: SpanRanker,
    embedder: WordEmbedder,
    teacher: Teacher | None,
    sources: list[Source],
    dev: list[Example],
) -> None:
    from coref.training.run import Trainer
    from coref.training.static import RankerWithEmbedder, imitate
    from textcore.devices import resolve_device

    if _changes_encoder(arguments):
        raise CoreflinkError("a model on word vectors has no encoder to tune or prune")
    model = RankerWithEmbedder(ranker, embedder).to(resolve_device(arguments.device))
    trainer = Trainer(ranker=ranker, states=model.states, sources=sources, teacher=teacher)
    if _starts_afresh(arguments):
        trainer.fit_input()
    if teacher and arguments.imitate:
        examples = [example for source in sources for example in source.examples]
        imitate(model, teacher, examples, _schedule(arguments), arguments.out)
    else:
        trainer.train(model, dev, _schedule(arguments), arguments.out)
    model.save(arguments.out)


def _fresh_embedder(arguments: argparse.Namespace) -> WordEmbedder | None:
    from coref.model.word_embedder import WordEmbedder
    from coref.training.word_vectors import derive_word_vectors, read_word_vectors

    if arguments.word_vectors:
        return WordEmbedder(*read_word_vectors(arguments.word_vectors))
    if arguments.word_vectors_from:
        return WordEmbedder(*derive_word_vectors(arguments.word_vectors_from))
    return None


def _fresh_config(arguments: argparse.Namespace, embedder: WordEmbedder | None) -> RankerConfig:
    from coref.model.config import RankerConfig
    from coref.training.static import static_config
    from textcore.encoder.bert_weights import read_shape
    from textcore.encoder.hub import model_folder

    if embedder:
        config = RankerConfig(max_span_words=arguments.max_span_words, input_dropout=0.5)
        return static_config(config, embedder)
    name = arguments.encoder or RankerConfig.encoder
    shape = read_shape(model_folder(name))
    # The last layer serves the encoder's own pretraining task, and costs time to run.
    layers = arguments.layers or [max(shape.layers - back, 0) for back in (3, 2, 1)]
    if not all(0 <= layer <= shape.layers for layer in layers):
        raise CoreflinkError(f"--layers must lie between 0 and {shape.layers} for {name}")
    return RankerConfig(
        encoder=name,
        encoder_layers=tuple(layers),
        encoder_width=shape.width,
        max_span_words=arguments.max_span_words,
    )
