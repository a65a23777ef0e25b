"""The mixtures of public data that the shipped models are trained on.

source            words     teaches
news              340,000   the news scheme, names, categories, the tags of quotations
GUM and OntoGUM   112,000   both schemes, singletons, heads, types, syntax
LitBank           169,000   long documents, quoted speech
TNE               151,000   links between the nouns of news
MASC              100,000   more genres
FantasyCoref       65,000   dialogue
GAP               136,000   a pronoun among several names
Re-DocRED         200,000   bare names
plain texts       670,000   whatever the teacher makes of them, and of the corpora's texts
contrasts                   close rivals; lookalikes teach not to part every such pair
twins                       not to guess gender from a job
gender decides              to heed a stated gender, which twins alone unlearn
the dump's links            variants and namesakes; a pronoun between two people
"""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from coref.corpora.gap import GapExample
from coref.corpora.news import HELD_OUT_FOLD, Story, read_stories
from coref.training import corpora, variants
from coref.training.article_links import link_examples, masked_names
from coref.training.contrasts import contrast_examples, lookalike_examples
from coref.training.examples import Example, gap_example, two_way_example
from coref.training.frames import Frames, collect_frames
from coref.training.news import short_texts, story_example, training_stories
from coref.training.people import read_given_names
from coref.training.plain_texts import Repeats, plain_texts
from coref.training.pronoun_pairs import pronoun_pairs
from textcore.files import read_jsonl

_LONGEST_MASC_TEXT = 4000


@dataclass(frozen=True)
class Source:
    examples: list[Example]
    share: float = 1.0
    """The part of the examples that each epoch draws."""

    def draw(self, epoch: int) -> list[Example]:
        """The next examples of one fixed shuffle, so that all are seen before any comes again."""
        order = random.Random(0).sample(self.examples, len(self.examples))
        first, end = (round(self.share * len(order) * each) for each in (epoch, epoch + 1))
        return [order[place % len(order)] for place in range(first, end)]


class Recipe:
    """`data` holds coref/, with names/ and text/ beside it. `articles` is a dump's export."""

    def __init__(self, data: Path, articles: Path | None) -> None:
        self.coref = data / "coref" if (data / "coref").is_dir() else data
        self.root, self.articles = self.coref.resolve().parent, articles
        self.gum = corpora.gum_examples(self.coref, "train")
        self.litbank = corpora.plain_examples(self.coref / "litbank.train.conll.xz", "litbank")
        # r1821 is also a GUM document, and is kept out so that GUM's splits hold.
        news = corpora.plain_examples(self.coref / "tne.train.jsonl.gz", "tne")
        self.tne = [each for each in news[:3800:4] if each.document.id != "r1821"]
        self.other_tne = [each for each in news[1::2] if each.document.id != "r1821"]
        masc = corpora.loosely_labelled(self.coref / "masc.train.jsonl.xz")
        self.masc = [each for each in masc if len(each.document.words) <= _LONGEST_MASC_TEXT]
        self.tales = corpora.loosely_labelled(self.coref / "fantasycoref.train.jsonl.xz")
        self.gap = corpora.gap_split(self.coref, "train")
        self.names = corpora.name_examples(self.root / "names" / "redocred.jsonl.xz")
        self.given_names = read_given_names(self.root / "names" / "first-names.tsv.xz", 4000)

    def dev(self, scheme: str) -> list[Example]:
        """What chooses the best epoch of a model that is to annotate in this scheme."""
        if scheme == "news":
            return list(map(story_example, read_stories(self.root / "news" / "news.dev.jsonl.xz")))
        litbank = corpora.plain_examples(self.coref / "litbank.dev.conll.xz", "litbank")
        return corpora.gum_examples(self.coref, "dev") + litbank

    def frozen(self) -> list[Source]:
        """For a ranker on a frozen encoder. Each text costs an encoding, so the copies are few."""
        rng = random.Random(0)
        return [
            Source(self.gum, 1),
            Source(self.litbank, 0.6),
            Source(self.tne, 0.3),
            Source(self.masc, 0.35),
            Source(self.tales, 0.35),
            Source(list(map(gap_example, self.gap)), 0.5),
            Source(self.names[:250], 0.4),
            Source(self._contrasts[:1100], 0.6),
            Source(self._twins(self._choices, 500, rng), 0.5),
            Source(self._gender_decides(250, rng), 0.5),
            *self._from_links(links=200, masked=0, share=0.4),
        ]

    def taught(self) -> list[Source]:
        """Texts that a teacher labels, each seen once in four epochs, and some contrasts."""
        rng = random.Random(1)
        splits = (self.root / "news" / f"news.{split}.jsonl.xz" for split in ("dev", "test"))
        stories = Repeats(each.text for each in chain(self._stories, *map(read_stories, splits)))
        news = [*self.tne, *self.other_tne[:1500]]
        labelled = [
            *self._news_examples,
            *self._short_examples,
            *(each for each in news if each.document.words.text not in stories),
            *self.gum,
            *self.litbank,
            *self.tales,
            *map(gap_example, self.gap),
            *self.names[:250],
        ]
        plain = plain_texts(self.root / "text", self.articles, stories)
        texts = _taught(Example(each, {}) for each in [*plain, *(e.document for e in labelled)])
        rng.shuffle(texts)
        # The teacher reads the text as it was, so these copies unlearn case and stereotypes.
        alterations: list[Callable[[Example], Example]] = [
            variants.lower_case,
            lambda example: variants.shout_opening(example, rng),
            *[lambda example: variants.swap_genders(example, self._common_names, rng)] * 3,
        ]
        for place in range(0, len(texts), 4):
            texts[place] = rng.choice(alterations)(texts[place])
        return [
            Source(texts, 0.25),
            Source(self._contrasts[1100:2100], 0.25),
            Source(self._twins(self._choices, 400, rng), 0.25),
        ]

    def gold(self) -> list[Source]:
        """For a model that has been taught: the corpora and all kinds of contrast."""
        rng = random.Random(2)
        return [
            Source(self.gum, 0.75),
            Source(self.litbank, 0.35),
            Source(self.tne, 0.05),
            Source(self.masc, 0.1),
            Source(self.tales, 0.1),
            Source(list(map(gap_example, self.gap)), 0.2),
            Source(self.names[250:], 0.03),
            Source(self._contrasts[2100:], 0.25),
            Source(self._twins(self._choices, 1400, rng), 0.25),
            Source(self._gender_decides(600, rng), 0.25),
            *self._from_links(links=400, masked=800, share=0.25),
        ]

    def news(self) -> list[Source]:
        """For a trained model: the labelled news, with enough of the rest that it is not forgotten.

        A frozen encoder reads each text once, so the rest is a few texts that come again.
        """
        rng = random.Random(5)
        count = 300 if self.articles else 0
        return [
            Source(self._news_examples),
            Source(self._short_examples + self._lower_case_examples(rng), 0.5),
            Source(self.gum, 0.4),
            Source(self.litbank[::3], 0.5),
            Source(list(map(gap_example, self.gap[::2])), 0.5),
            Source(self._contrasts[:500], 0.5),
            Source(lookalike_examples(self._frames, self.given_names, self.nouns, count), 0.5),
            Source(self._twins(self._choices, 500, rng), 0.5),
            Source(self._gender_decides(200, rng), 0.5),
        ]

    def final(self) -> list[Source]:
        """For a taught model: the news, with more of the other genres and of the twins."""
        rng = random.Random(3)
        count = 500 if self.articles else 0
        return [
            Source(self._news_examples, 0.5),
            Source(self._short_examples + self._lower_case_examples(rng), 0.35),
            Source(self.gum, 0.35),
            Source(self.litbank, 0.3),
            Source(self.tales, 0.1),
            Source(list(map(gap_example, self.gap)), 0.35),
            Source(self._contrasts[:700], 0.35),
            Source(lookalike_examples(self._frames, self.given_names, self.nouns, count), 0.35),
            Source(self._twins(self._choices, 900, rng), 0.4),
            Source(self._gender_decides(300, rng), 0.35),
        ]

    @cached_property
    def _stories(self) -> list[Story]:
        return training_stories(self.root)

    @cached_property
    def _seen_stories(self) -> list[Story]:
        return [each for each in self._stories if each.fold != HELD_OUT_FOLD]

    @cached_property
    def _news_examples(self) -> list[Example]:
        return list(map(story_example, self._seen_stories))

    @cached_property
    def _short_examples(self) -> list[Example]:
        rng = random.Random(4)
        short = list(map(story_example, short_texts(self._seen_stories, 2000, rng)))
        for place in range(0, len(short), 12):
            short[place] = variants.shout_opening(short[place], rng)
        return short

    def _lower_case_examples(self, rng: random.Random) -> list[Example]:
        stories = rng.sample(self._news_examples, len(self._news_examples) // 50)
        return list(map(variants.lower_case, self._short_examples[1::25] + stories))

    @cached_property
    def _frames(self) -> Frames:
        labelled = self.gum + self.litbank + self.masc + self.tales + self.other_tne
        texts: Iterable[str] = (example.document.words.text for example in labelled)
        if self.articles:
            texts = chain(texts, (record["text"] for _, record in read_jsonl(self.articles)))
        return collect_frames(texts, self.gum, self._common_names)

    @cached_property
    def nouns(self) -> list[str]:
        labelled = self.gum + self.litbank + self.tne + self.other_tne
        return variants.person_nouns(labelled, self._frames.occupations)

    @cached_property
    def _contrasts(self) -> list[Example]:
        """None without articles: the corpora alone have too few frames."""
        count = 4100 if self.articles else 0
        return contrast_examples(self._frames, self.given_names, self.nouns, count)

    @cached_property
    def _common_names(self) -> dict[str, list[str]]:
        return {gender: names[:600] for gender, names in self.given_names.items()}

    @cached_property
    def _choices(self) -> list[GapExample]:
        """Pronouns with one right and one wrong person before them."""
        told = [pair for example in self.gum + self.litbank for pair in pronoun_pairs(example)]
        return [each for each in self.gap if each.a_coref != each.b_coref] + told

    def _twins(
        self, choices: Sequence[GapExample], count: int, rng: random.Random
    ) -> list[Example]:
        drawn = (variants.anonymise(each, self.nouns, rng) for each in rng.sample(choices, count))
        examples = map(two_way_example, drawn)
        return [replace(each, twin=variants.swap_genders(each, {}, rng)) for each in examples]

    def _gender_decides(self, count: int, rng: random.Random) -> list[Example]:
        return [
            two_way_example(variants.let_gender_decide(each, self._common_names, self.nouns, rng))
            for each in rng.sample(self._choices, count)
        ]

    def _from_links(self, *, links: int, masked: int, share: float) -> list[Source]:
        if not self.articles:
            return []
        pronouns = masked_names(self.articles, self._common_names, masked) if masked else []
        examples = link_examples(self.articles, links) + list(map(gap_example, pronouns))
        return [Source(examples, share)]


def _taught(examples: Iterable[Example]) -> list[Example]:
    return [replace(example, shown_to_teacher=example) for example in examples]
