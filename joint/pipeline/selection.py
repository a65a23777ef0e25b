"""Chooses which of a cluster's mentions and names the output shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from coref.analysis import LIKELY
from coref.mentions import Kind
from el.auto.names import Name
from indexes.traits.nouns import categories_of
from joint.document import Mention
from joint.pipeline.clusters import Cluster
from joint.pipeline.mentions import Mentions
from joint.pipeline.settings import Settings
from joint.pipeline.text import Text
from textcore.text.spans import CharSpan


def select_mentions(
    clusters: list[Cluster], mentions: Mentions | None, text: Text, settings: Settings
) -> list[Cluster]:
    """The clusters with `shown` filled in, and then the singletons if they are wanted.

    Without `mentions`, a linker alone has filled it in.
    """
    if mentions:
        clusters = [_select(cluster, mentions) for cluster in clusters]
        if text.spans is not None:
            clusters = _only_names(clusters, mentions)
        elif settings.singletons:
            clusters += _singletons(clusters, mentions)
    return with_given_spans(clusters, text)


def _only_names(clusters: Sequence[Cluster], mentions: Mentions) -> list[Cluster]:
    """The clusters, showing their bare names and nothing else."""
    return [
        replace(cluster, shown=[_of_name(mentions, mentions.names[n]) for n in cluster.names])
        for cluster in clusters
    ]


def with_given_spans(clusters: list[Cluster], text: Text) -> list[Cluster]:
    """The clusters, and one more for each span that the caller gave and none of them shows."""
    shown = {(m.start, m.end) for cluster in clusters for m in cluster.shown}
    missing = [span for span in text.spans or [] if span not in shown]
    return clusters + [Cluster(shown=[new_mention(text.text, span, "name")]) for span in missing]


def new_mention(text: str, span: CharSpan, kind: Kind, core: CharSpan | None = None) -> Mention:
    """A mention that does not know its entity yet."""
    return Mention(*span, text[slice(*span)], kind, entity=-1, core=None if core == span else core)


def _select(cluster: Cluster, mentions: Mentions) -> Cluster:
    """It shows nothing if it is only a span that turned out to be no name."""
    names = mentions.names
    indices = cluster.mentions if len(cluster.mentions) > 1 else []
    # OntoNotes lets a verb stand for an event, but events are not entities here.
    things = [index for index in indices if not _is_verb(mentions, index)]
    things = things if len(things) > 1 else []
    shown = [
        replace(_of_mention(mentions, i), joined_by_knowledge=i in cluster.joined_by_knowledge)
        for i in things
    ]
    covered = {mentions.name_of[index] for index in things}
    for name in (names[each] for each in cluster.names if each not in covered):
        if cluster.page or (name.probability >= LIKELY and name.tag != "JJ"):
            shown.append(_of_name(mentions, name))
    guesses = Counter(_entity_type(mentions, index) for index in indices)
    guesses.update(guess for name in cluster.names if (guess := names[name].entity_type))
    guess = max(guesses, key=guesses.__getitem__, default=None)
    return replace(cluster, mentions=list(indices), shown=shown, guessed_type=guess)


def without_repeats(clusters: list[Cluster]) -> list[Cluster]:
    """Each name is shown once: "Ohio" goes if its cluster has "the state of Ohio" around it."""
    for cluster in clusters:
        kept: list[Mention] = []
        named_until = 0
        for mention in sorted(cluster.shown, key=lambda each: (each.start, -each.end)):
            if mention.kind != "name" or mention.end > named_until:
                kept.append(mention)
                named_until = max(named_until, mention.core_span[1] * (mention.kind == "name"))
        cluster.shown = kept
    return clusters


def singleton(mentions: Mentions, index: int) -> Cluster:
    """A cluster that shows this one mention."""
    guess = _entity_type(mentions, index)
    return Cluster([index], shown=[_of_mention(mentions, index)], guessed_type=guess)


def _singletons(clusters: Sequence[Cluster], mentions: Mentions) -> list[Cluster]:
    """The likely mentions that are in no cluster and stand for no name."""
    found = mentions.analysis.mentions
    heads = {found[index].head for cluster in clusters for index in cluster.mentions}
    singletons = []
    for index in sorted(range(len(found)), key=lambda index: -found[index].probability):
        mention = found[index]
        unnamed = mentions.proper_name_of(index) is None
        if mention.probability >= LIKELY and unnamed and mention.head not in heads:
            heads.add(mention.head)
            singletons.append(singleton(mentions, index))
    return singletons


def _entity_type(mentions: Mentions, index: int) -> str:
    """The model's guess, but for "the company said" in a short text, which it reads as a person."""
    mention = mentions.analysis.mentions[index]
    if (mention.kind, mention.entity_type) == ("nominal", "person"):
        categories = categories_of(mentions.analysis.words.forms[mention.head].lower())
        if "organization" in categories and "person" not in categories:
            return "organization"
    return mention.entity_type


def _is_verb(mentions: Mentions, index: int) -> bool:
    head = mentions.analysis.mentions[index].head
    return mentions.name_of[index] is None and mentions.analysis.tags[head].startswith("VB")


def _of_name(mentions: Mentions, name: Name) -> Mention:
    kind: Kind = "nominal" if name.is_concept else "name"
    return new_mention(mentions.analysis.words.text, name.characters, kind)


def _of_mention(mentions: Mentions, index: int) -> Mention:
    words, mention = mentions.analysis.words, mentions.analysis.mentions[index]
    span = words.characters(mention.span)
    if (name := mentions.proper_name_of(index)) is not None:
        start, end = mentions.names[name].characters
        return new_mention(words.text, span, "name", CharSpan((max(start, span[0]), end)))
    # Without a name to show, a capitalised title such as "the President" is a description.
    kind: Kind = "pronoun" if mention.kind == "pronoun" else "nominal"
    return new_mention(words.text, span, kind, words.offsets[mention.head])
