"""Train the scorers that join coreference and linking, on GUM, TNE and a dump's own links.

example:
  coreflink train joint --data data/coref --articles articles.jsonl --kb kb --out runs/joint
"""

import argparse
import sys
from pathlib import Path

from joint.commands.annotator_options import announced_kb

_ARTICLES = 400
_NEWS = slice(1, None, 6)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--data", type=Path, required=True, metavar="DIR", help="holds the GUM and TNE files")
    add("--articles", type=Path, required=True, metavar="FILE", help="from --export-articles")
    add("--kb", type=Path, metavar="DIR", help="the KB that was built with those articles")
    add("--out", type=Path, required=True, metavar="DIR", help="where the networks are saved")
    add("--work", type=Path, metavar="DIR", help="for the encoder's cached states (default: --out)")
    add("--model", type=Path, metavar="DIR", help="a coreference model (default: the shipped one)")
    add("--device", default="auto", help="where the encoders run: auto, cpu, cuda or cuda:N")


def run(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from coref.resolver import Resolver
    from coref.training.recipe import plain_examples
    from coref.training.states import StateCache
    from el.elq.biencoder import BiEncoder
    from indexes.knowledge_base import KnowledgeBase
    from joint.training.run import prepare, train_networks
    from joint.training.texts import LinkedText, article_texts, gum_texts

    kb = KnowledgeBase(announced_kb(arguments.kb))
    news = plain_examples(arguments.data / "tne.train.jsonl.gz", "tne")[_NEWS]
    texts = gum_texts(arguments.data, "train", kb) + article_texts(
        arguments.articles, kb, _ARTICLES
    )
    texts += [LinkedText(example.document.words, example=example) for example in news]
    resolver = Resolver(arguments.model, device=arguments.device)
    states = (arguments.work or arguments.out) / "states"
    cache = StateCache(resolver.encoder, resolver.ranker.config.window_size, states)
    elq = BiEncoder.open(kb, device=arguments.device)
    progress = tqdm(texts, desc="Reading", unit=" texts", disable=None)
    train_networks(list(prepare(progress, kb, elq, resolver.ranker, cache))).save(arguments.out)
    print(f"Saved in {arguments.out}", file=sys.stderr)
    return 0
