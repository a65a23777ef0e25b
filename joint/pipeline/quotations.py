"""Finds the quotations, and gives each to its speaker's cluster with the "I" inside it."""

from collections.abc import Iterator

from coref.analysis import Analysis
from coref.mentions import FoundMention
from coref.participants import use_of_you
from coref.pronouns import pronoun_of
from coref.quotations import Narration, Quotation, attribute_quotes, follow_dialogue
from joint.pipeline.clusters import Cluster
from joint.pipeline.heads import Heads
from joint.pipeline.mentions import Mentions
from joint.pipeline.regrouping import Regrouping
from joint.pipeline.selection import new_mention
from joint.pipeline.settings import Settings
from joint.pipeline.speakers import is_numeral
from joint.pipeline.text import Text
from textcore.text.spans import CharSpan, WordSpan


def add_quotations(
    clusters: list[Cluster], mentions: Mentions | None, text: Text, settings: Settings
) -> tuple[list[Cluster], list[CharSpan]]:
    """The clusters with `quotes` filled in, and every quotation, attributed or not."""
    if not mentions:
        return clusters, []
    analysis, words = mentions.analysis, mentions.analysis.words
    narration = Narration(words, analysis.mentions, analysis.tags)
    if not (quotations := attribute_quotes(narration)):
        return clusters, []
    numbers = _clusters_by_head(clusters, mentions)
    follow_dialogue(narration, quotations, numbers)
    cluster_of = {head: clusters[number] for head, number in numbers.items()}
    regrouping = Regrouping(clusters, analysis, text.mentions)
    may_add = settings.coref and text.spans is None
    for quotation in quotations:
        if not (speaker := quotation.speaker):
            continue
        if speaker.head not in cluster_of and may_add and regrouping.allows(speaker.span):
            cluster_of[speaker.head] = _lone_speaker(regrouping, speaker)
        if cluster := cluster_of.get(speaker.head):
            cluster.quotes.append(words.characters(quotation.span))
        if not cluster or not may_add or not narration.can_speak(speaker):
            continue
        listener = cluster_of.get(quotation.listener.head) if quotation.listener else None
        for at, family in _participants(analysis, quotation):
            if family == "i":
                regrouping.move_pronoun(at, cluster, None)
            elif listener and use_of_you(words, analysis.tags, at) != "anyone":
                regrouping.move_pronoun(at, listener, None)
            elif regrouping.cluster_of(WordSpan((at, at + 1))) is cluster:
                regrouping.remove(WordSpan((at, at + 1)))
    return regrouping.clusters(), [words.characters(quotation.span) for quotation in quotations]


def _clusters_by_head(clusters: list[Cluster], mentions: Mentions) -> dict[int, int]:
    """The head of "the singer Ann Lee" or "Prime Minister Ann Lee" leads to the name's cluster."""
    numbers = Heads(mentions.analysis).clusters(clusters)
    for index, mention in enumerate(mentions.analysis.mentions):
        name = mentions.proper_name_of(index)
        if name is not None and (first := mentions.names[name].span[0]) in numbers:
            is_title = mention.head < first and mention.entity_type == "person"
            if is_title or mention.head not in numbers:
                numbers[mention.head] = numbers[first]
    return numbers


def _lone_speaker(regrouping: Regrouping, speaker: FoundMention) -> Cluster:
    """A cluster for "a spokesman", who is mentioned once."""
    words = regrouping.words
    cluster = regrouping.add(Cluster(guessed_type=speaker.entity_type))
    core = words.offsets[speaker.head] if speaker.kind == "nominal" else None
    span = words.characters(speaker.span)
    regrouping.move(new_mention(words.text, span, speaker.kind, core), cluster)
    return cluster


def _participants(analysis: Analysis, quotation: Quotation) -> Iterator[tuple[int, str]]:
    """The position and family of each "I" and "you", up to any quotation inside this one."""
    for at in range(quotation.span[0] + 1, quotation.span[1]):
        form, start = analysis.words.forms[at], analysis.words.offsets[at][0]
        if form in "'‘“\"" and analysis.words.text[start - 1].isspace():
            return
        pronoun = pronoun_of(form)
        if pronoun and pronoun.family in ("i", "you") and not is_numeral(analysis, at):
            yield at, pronoun.family
