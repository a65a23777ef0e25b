"""The steps for `tagme` and `elq`, which find their own spans and link each by itself."""

from collections import Counter
from collections.abc import Sequence

from coref.analysis import LIKELY, Analysis, Groups
from el.auto.names import Name
from el.links import Link
from el.spotting import is_cased
from el.tagme import TagmeLinker
from indexes import catalog
from joint.document import Candidate
from joint.pipeline.clusters import Cluster, form_clusters
from joint.pipeline.mentions import Mentions
from joint.pipeline.models import Models
from joint.pipeline.name_finding import best_names
from joint.pipeline.selection import new_mention
from joint.pipeline.settings import Settings
from joint.pipeline.text import Text

PageLink = tuple[Link, catalog.Entity]


def find_links(texts: Sequence[Text], models: Models, settings: Settings) -> list[list[PageLink]]:
    """Each text's links with their pages; none under `auto`, or with linking off."""
    if settings.linker in (None, "auto"):
        return [[] for _ in texts]
    free = [text.text for text in texts if text.spans is None and text.text.strip()]
    linker = models.linker(settings.linker, settings.threshold)
    found = dict(zip(free, linker.link(free), strict=True))
    all_links = []
    for text in texts:
        links = found.get(text.text, [])
        if text.spans:
            winners = TagmeLinker(models.kb).winners(text.text, text.spans)
            links = [link for link in winners if link.score >= (settings.threshold or 0)]
        pairs = zip(links, models.kb.entities(link.entity for link in links), strict=True)
        all_links.append([p for p in pairs if text.spans or _is_wanted(text.text, *p, settings)])
    return all_links


def _is_wanted(text: str, link: Link, page: catalog.Entity, settings: Settings) -> bool:
    """Numbers and dates are dropped, and so are common nouns unless concepts are wanted."""
    phrase = text[link.start : link.end]
    # In text that has capitals, "the forum" is not the name of an arena.
    fits = not (phrase.islower() and is_cased(text)) if page.is_name else settings.concepts
    return fits and any(map(str.isalpha, phrase))


def lone_clusters(text: str, links: Sequence[PageLink], settings: Settings) -> list[Cluster]:
    """A cluster for each link."""
    return [
        Cluster(
            page=page,
            score=link.score,
            candidates=[_candidate(page, [link.score])] if settings.explain else None,
            shown=[new_mention(text, link.span, "name" if page.is_name else "nominal")],
        )
        for link, page in links
    ]


def names_of_links(
    analysis: Analysis, links: Sequence[PageLink]
) -> tuple[Mentions, list[PageLink | None]]:
    """The links' spans and the names that they leave, and each one's link.

    A link to part of a name is dropped.
    """
    found = [name for name in best_names(analysis) if name.probability >= LIKELY]
    name_at = {position: name for name in found for position in range(*name.span)}
    link_of: dict[Name, PageLink | None] = dict.fromkeys(found)
    for link, page in links:
        start, end = span = analysis.words.covering(link.span)
        touched = {name_at[position] for position in range(start, end) if position in name_at}
        if start < end and all(start <= n.span[0] and n.span[1] <= end for n in touched):
            for name in touched:
                link_of.pop(name, None)
            link_of[Name(span, link.span, 1.0, not page.is_name)] = link, page
    names = sorted(link_of, key=lambda name: name.span)
    return Mentions.of(analysis, names), [link_of[name] for name in names]


def link_by_vote(
    groups: Groups, mentions: Mentions, link_of: Sequence[PageLink | None], settings: Settings
) -> list[Cluster]:
    """Each cluster takes the page with the most support, a longer name counting for more."""
    clusters = form_clusters(mentions.without_name_parts(groups), mentions)
    for cluster in clusters:
        support: Counter[catalog.Entity] = Counter()
        scores: dict[catalog.Entity, list[float]] = {}
        for name in cluster.names:
            if linked := link_of[name]:
                link, page = linked
                support.update({page: link.score * mentions.names[name].word_count ** 2})
                scores.setdefault(page, []).append(link.score)
        ranked = [page for page, _ in support.most_common()]
        if ranked:
            cluster.page, cluster.score = ranked[0], max(scores[ranked[0]])
        if settings.explain:
            cluster.candidates = [_candidate(page, scores[page]) for page in ranked]
    return clusters


def _candidate(page: catalog.Entity, scores: list[float]) -> Candidate:
    evidence: dict[str, float] = {"linked_mentions": len(scores)}
    return Candidate(page.title, page.qid, round(max(scores), 4), evidence, page.url)
