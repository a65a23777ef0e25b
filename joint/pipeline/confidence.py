"""Rates how surely each mention has the referent that its cluster's name has."""

import re
from dataclasses import replace

from coref.analysis import Analysis
from coref.confidence import chain_probabilities
from coref.gender import stated_gender
from coref.pronouns import pronoun_of
from joint.document import Mention
from joint.pipeline.clusters import Cluster
from joint.pipeline.heads import Heads
from textcore.text.acronyms import is_acronym
from textcore.text.spans import CharSpan

_WORD = re.compile(r"\w+")
_DOUBT_OF_DESCRIPTIONS, _DOUBT_OF_THINGS = 1.5, 2.0
_NAME = ""
"""The wording of the mentions that bear their cluster's name."""


def rate_mentions(clusters: list[Cluster], analysis: Analysis) -> list[Cluster]:
    """Fills in each mention's `confidence`, and for a pronoun the surest of the other wordings."""
    heads = Heads(analysis)
    wordings = [_wordings(cluster) for cluster in clusters]
    own: dict[int, dict[str, float]] = {}
    for cluster, worded in zip(clusters, wordings, strict=True):
        for mention in cluster.shown:
            if mention.span in worded:
                own |= {head: {worded[mention.span]: 1.0} for head in heads.of(mention)}
            elif mention.confidence is not None:
                own |= {head: {_NAME: mention.confidence} for head in heads.of(mention)}
    chains = chain_probabilities(analysis, heads.clusters(clusters), own)
    for cluster, worded in zip(clusters, wordings, strict=True):
        chances = {m.span: chains.get(at[0], {}) for m in cluster.shown if (at := heads.of(m))}
        _rate(cluster, worded, chances)
    return clusters


def _rate(
    cluster: Cluster, worded: dict[CharSpan, str], chains: dict[CharSpan, dict[str, float]]
) -> None:
    # A name is worth repeating. Of two descriptions with one head, the later is safer.
    has_name = cluster.speaker or any(mention.kind == "name" for mention in cluster.shown)
    latest: dict[str, Mention] = {}
    rated = []
    for mention in sorted(cluster.shown, key=lambda each: each.end):
        chances = chains.get(mention.span, {})
        if (wording := worded.get(mention.span)) is not None:
            chances = chances | {wording: 1.0}
            if wording != _NAME or not has_name:
                latest[wording] = mention
        elif others := [
            (_calibrated(chance, mention, latest[each].kind == "name"), latest[each].span)
            for each, chance in chances.items()
            if each in latest
        ]:
            chance, span = max(others)
            cluster.antecedents[mention.span] = span, chance
        if mention.confidence is None:
            mention = replace(
                mention, confidence=_calibrated(chances.get(_NAME, 0), mention, bool(has_name))
            )
        rated.append(mention)
    cluster.shown = rated


def _calibrated(chance: float, mention: Mention, ends_in_name: bool) -> float:
    """On dev texts, a chain to a description, or from "it" or "they", is wrong more often."""
    pronoun = pronoun_of(mention.text)
    doubt = _DOUBT_OF_THINGS if pronoun and pronoun.family in ("it", "they") else 1
    return round(chance ** (doubt * (1 if ends_in_name else _DOUBT_OF_DESCRIPTIONS)), 2)


def _wordings(cluster: Cluster) -> dict[CharSpan, str]:
    """For each name or description, its name or head noun; `_NAME` if the cluster is so called."""
    described = sorted((m for m in cluster.shown if m.kind != "pronoun"), key=lambda m: m.span)
    names = [mention for mention in described if mention.kind == "name"]
    if not names and not cluster.speaker:
        nouns = {mention.span: _core(mention).lower() for mention in described}
        first = next(iter(nouns.values()), None)
        return {span: _NAME if noun == first else noun for span, noun in nouns.items()}
    # Mr. and Mrs. Lee may have landed in one cluster, and then "Lee" is neither of them.
    genders = {m.span: stated_gender(m.text.split()[0].lower()) for m in names}
    is_mixed = len(set(genders.values()) - {None}) > 1
    return {
        mention.span: _NAME
        if mention.kind == "name" and not is_mixed and _is_part(_core(mention), cluster.name)
        else f"{genders.get(mention.span)} {_core(mention).lower()}"
        for mention in described
    }


def _core(mention: Mention) -> str:
    start, end = mention.core_span
    return mention.text[start - mention.start : end - mention.start]


def _is_part(short: str, name: str) -> bool:
    """True of "Lee" for "Ann Lee", and of "WHO" for "World Health Organization"."""
    own, words = _WORD.findall(short.lower()), _WORD.findall(name)
    return set(own) <= {word.lower() for word in words} or is_acronym("".join(own), words)
