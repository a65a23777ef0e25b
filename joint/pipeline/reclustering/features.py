"""What the text alone says for and against each offer."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from coref.pronouns import FAMILIES
from coref.structure import Structure, pronoun_in
from el.candidates import Candidates
from el.context.descriptions import noun_categories
from joint.pipeline.clusters import Cluster
from joint.pipeline.mentions import Mentions
from joint.pipeline.reclustering.offers import Offer
from textcore.categories import CATEGORIES
from textcore.text.names import Likeness

_LEAST_ODDS, _GREATEST_ODDS = np.exp(-6), np.exp(7)


class Offers:
    """`Offer`s as columns. `rows` has the mention as owner, and the cluster as entity."""

    def __init__(self, offers: Sequence[Offer]) -> None:
        self._columns = dict(
            zip(Offer._fields, map(np.array, zip(*offers, strict=True)), strict=True)
        )
        self.rows = Candidates(self["mention"], self["cluster"])

    def __getitem__(self, name: str) -> np.ndarray:
        return self._columns[name]

    @property
    def prior(self) -> np.ndarray:
        """The ranker's log odds, which the scorer corrects. Its extremes are overstated."""
        excess = np.maximum(self["all_odds"] / _GREATEST_ODDS, 1)
        return np.log(np.maximum(self["odds"] / excess, _LEAST_ODDS))

    def count(self, flags: np.ndarray) -> np.ndarray:
        """For each offer, how many of its mention's offers have the flag."""
        return np.bincount(self.rows.owner, flags)[self.rows.owner]


def text_columns(
    offers: Offers, mentions: Mentions, clusters: Sequence[Cluster], structure: Structure
) -> dict[str, ArrayLike]:
    analysis, found = mentions.analysis, mentions.analysis.mentions
    i, cluster, anchor, last = (offers[name] for name in ("mention", "cluster", "anchor", "last"))
    of_mention = _mention_columns(mentions)
    cluster_of = np.zeros(len(found), np.intp)
    for number, each in enumerate(clusters):
        cluster_of[each.mentions] = number
    heads = np.array([mention.head for mention in found])
    sentence = np.searchsorted(analysis.words.sentence_starts, heads, "right")
    quotation, speaker = np.full((2, len(found)), -1)
    for number, quoted in enumerate(structure.quotations):
        inside = analysis.starting_in(quoted.span)
        quotation[inside] = number
        speaker[inside] = -1 if quoted.speaker is None else cluster_of[quoted.speaker]

    # A cluster's category is its names', if it has any.
    categories = np.array([mention.categories for mention in found])
    sums = np.zeros((len(clusters), len(CATEGORIES)))
    np.add.at(
        sums, cluster_of, categories * (of_mention["name"] * of_mention["proposed"] + 0.01)[:, None]
    )
    theirs = (sums / sums.sum(axis=1, keepdims=True))[cluster]
    nouns = mentions.nouns
    fits = np.array([[each in noun_categories(noun) for each in CATEGORIES] for noun in nouns])[i]
    is_named = of_mention["name"][anchor]
    noun_agrees, agreement = (fits * theirs).sum(axis=1), (categories[i] * theirs).sum(axis=1)
    apposed = {
        (cluster_of[index], each.rpartition(" ")[2]) for index, each in mentions.apposed.items()
    }
    share, prior, likeness = (
        offers["odds"] / (1 + offers["all_odds"]),
        offers.prior,
        offers["likeness"],
    )
    personal, neuter, plural = np.log1p(offers["genders"].clip(max=4)).T
    sizes = np.array([len(each.mentions) for each in clusters])
    return {
        **{name: values[i] for name, values in of_mention.items()},
        "prior": prior / 4,
        "behind_best": (prior - offers.rows.best(prior)) / 4,
        "share": share,
        "share_of_none": 1 / (1 + offers["all_odds"]),
        "is_own_cluster": cluster == cluster_of[i],
        "own_size": np.log1p(sizes[cluster_of[i]].clip(max=12)) / 2,
        "size": np.log1p(offers["size"].clip(max=20)) / 2,
        "subjects": np.log1p(offers["subjects"].clip(max=8)) / 2,
        "opens_text": np.array([heads[each.mentions[0]] < 15 for each in clusters])[cluster],
        "distance": np.log1p((heads[i] - heads[last]).clip(0, 500)) / 3,
        "same_sentence": sentence[i] == sentence[last],
        "next_sentence": sentence[i] == sentence[last] + 1,
        "recency": 1 / (1 + offers["recency"]),
        "last_is_subject": of_mention["subject"][last],
        "last_is_pronoun": of_mention["pronoun"][last],
        "is_named": is_named,
        "named_by_adjective": of_mention["adjective"][anchor],
        "plural_anchor": of_mention["plural"][anchor],
        "same_head": np.log1p(offers["same_head"].clip(max=3)),
        "noun_was_apposed": [
            (c, nouns[at]) in apposed for c, at in zip(cluster.tolist(), i.tolist(), strict=True)
        ],
        "was_personal": personal,
        "was_neuter": neuter,
        "was_plural": plural,
        **{f"is_{each}": theirs[:, CATEGORIES.index(each)] for each in CATEGORIES[:3]},
        "category_agrees": agreement,
        "noun_agrees": noun_agrees * is_named,
        "noun_clashes": fits.any(axis=1) * (1 - noun_agrees) * is_named,
        "only_one_to_agree": (noun_agrees * is_named > 0.5)
        / offers.count(noun_agrees * is_named > 0.5).clip(1),
        **{f"name_{each.name.lower()}": likeness == each for each in Likeness if each},
        "only_one_alike": (likeness > 0) / offers.count(likeness > 0).clip(1),
        "quoted": quotation[i] >= 0,
        "same_quotation": (quotation[i] >= 0) & (quotation[i] == quotation[last]),
        "is_speaker": speaker[i] == cluster,
    }


def _mention_columns(mentions: Mentions) -> dict[str, np.ndarray]:
    analysis, found = mentions.analysis, mentions.analysis.mentions
    pronouns = [pronoun_in(analysis, index) for index in range(len(found))]
    families = np.array([each.family if each else "" for each in pronouns])
    names = list(map(mentions.name, range(len(found))))
    openings = np.array([analysis.words.forms[each.span[0]].lower() for each in found])
    columns = {
        "name": [name is not None for name in names],
        "adjective": [bool(name and name.tag == "JJ") for name in names],
        "proposed": [bool(name and name.entity_type) for name in names],
        "one_word": [bool(name and name.word_count == 1) for name in names],
        "personal_name": [bool(name and name.is_person) for name in names],
        "pronoun": [each.kind == "pronoun" for each in found],
        "he_or_she": (families == "he") | (families == "she"),
        **{each: families == each for each in FAMILIES if each not in ("he", "she")},
        "definite": openings == "the",
        "indefinite": (openings == "a") | (openings == "an"),
        "plural": [each.number == "plural" for each in found],
        "subject": [each.role == "subject" for each in found],
        "modified": [each.kind == "nominal" and each.span[1] > each.head + 2 for each in found],
        "in_scheme": [each.in_scheme for each in found],
    }
    return {name: np.asarray(values, float) for name, values in columns.items()}
