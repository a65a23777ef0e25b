"""Train the coreference model. An interrupted run resumes from its last epoch.

examples:
  coreflink train coref --train ontonotes/train --dev ontonotes/development --out my-model
  coreflink train coref --data data/coref --out runs/coref
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from coref.options import SCHEMES
from textcore.errors import CoreflinkError

if TYPE_CHECKING:
    from coref.model.ranker import SpanRanker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("--train", type=Path, nargs="+", metavar="PATH", help="your corpus, files or folders")
    source("--data", type=Path, metavar="DIR", help="the public corpora of the shipped model")
    add = parser.add_argument
    add("--dev", type=Path, metavar="PATH", help="with --train: chooses the best epoch")
    add("--scheme", choices=SCHEMES, default="ontonotes", help="how --train and --dev are labelled")
    add("--out", type=Path, required=True, metavar="DIR", help="where the model is saved")
    add("--work", type=Path, metavar="DIR", help="for the encoder's cached states (default: --out)")
    add("--model", type=Path, metavar="DIR", help="start from this model, not the shipped one")
    add("--encoder", metavar="NAME", help="start afresh on this BERT-family name or folder")
    add("--layers", type=int, nargs="+", metavar="N", help="the layers of --encoder to read")
    add("--max-span-words", type=int, default=40, metavar="N", help="the widest mention, if afresh")
    add("--epochs", type=int, default=10, metavar="N", help="default: %(default)s")
    add("--learning-rate", type=float, metavar="X", help="default: 0.001 afresh, else 0.0003")
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N")


def run(arguments: argparse.Namespace) -> int:
    if min(arguments.epochs, arguments.max_span_words) < 1:
        raise CoreflinkError("--epochs and --max-span-words must be at least 1")
    if arguments.model and arguments.encoder:
        raise CoreflinkError("--model has its own encoder; drop --model or --encoder")
    import torch

    from coref.training.recipe import Source, gum_examples, plain_examples, shipped_sources
    from coref.training.run import train_ranker
    from coref.training.states import StateCache
    from textcore.encoder import Encoder
    from textcore.training import Schedule

    work = arguments.work or arguments.out
    if arguments.data:
        sources = shipped_sources(
            arguments.data, work, arguments.device, second_stage=bool(arguments.model)
        )
        dev = gum_examples(arguments.data, "dev")
    else:
        sources = [Source(plain_examples(path, arguments.scheme)) for path in arguments.train]
        dev = plain_examples(arguments.dev, arguments.scheme) if arguments.dev else []
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    afresh = not arguments.model and bool(arguments.data or arguments.encoder)
    ranker = _starting_ranker(arguments, afresh)
    config = ranker.config
    encoder = Encoder(config.encoder, layers=config.encoder_layers, device=arguments.device)
    schedule = Schedule(
        epochs=arguments.epochs,
        learning_rate=arguments.learning_rate or (1e-3 if afresh else 3e-4),
        weight_decay=0.05,
        average=0.997,
    )
    cache = StateCache(encoder, config.window_size, work / "states")
    train_ranker(
        ranker.to(encoder.device), sources, dev, cache=cache, schedule=schedule, work=arguments.out
    )
    ranker.save(arguments.out)
    print(f"Saved in {arguments.out}; use it with --model {arguments.out}", file=sys.stderr)
    return 0


def _starting_ranker(arguments: argparse.Namespace, afresh: bool) -> "SpanRanker":
    from coref.model.config import RankerConfig
    from coref.model.ranker import SHIPPED_RANKER, SpanRanker
    from textcore.bert_weights import read_shape
    from textcore.hub import model_folder

    if not afresh:
        return SpanRanker.load(arguments.model or SHIPPED_RANKER)
    name = arguments.encoder or RankerConfig.encoder
    shape = read_shape(model_folder(name))
    # The last layer serves the encoder's own pretraining task, and costs time to run.
    layers = arguments.layers or [max(shape.layers - back, 0) for back in (3, 2, 1)]
    if not all(0 <= layer <= shape.layers for layer in layers):
        raise CoreflinkError(f"--layers must lie between 0 and {shape.layers} for {name}")
    config = RankerConfig(
        encoder=name,
        encoder_layers=tuple(layers),
        encoder_width=shape.width,
        max_span_words=arguments.max_span_words,
    )
    return SpanRanker(config)
