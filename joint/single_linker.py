"""Chains from one linker's own links, TAGME's or ELQ's, with or without coreference."""

from collections import Counter
from collections.abc import Sequence

from coref.analysis import LIKELY, Analysis
from coref.clustering import Groups
from el.links import Link
from el.spotting import is_cased
from indexes import catalog
from indexes.knowledge_base import KnowledgeBase
from joint.assembly import Chain, Draft
from joint.chains import ChainMaker, ChainSettings
from joint.document import Candidate
from joint.linking.groups import form_groups
from joint.linking.holding import held_names, hosts, without_name_parts
from joint.linking.names import Name, find_names

PageLink = tuple[Link, catalog.Entity]


def with_pages(
    kb: KnowledgeBase, text: str, links: Sequence[Link], *, concepts: bool
) -> list[PageLink]:
    """Numbers and dates are dropped, and so are common nouns unless `concepts`."""
    pages, cased = kb.entities(link.entity for link in links), is_cased(text)

    def is_wanted(phrase: str, page: catalog.Entity) -> bool:
        # In text that has capitals, "the forum" is not the name of an arena.
        fits = not (cased and phrase.islower()) if page.is_name else concepts
        return fits and any(map(str.isalpha, phrase))

    pairs = zip(links, pages, strict=True)
    return [(link, page) for link, page in pairs if is_wanted(text[link.start : link.end], page)]


def lone_chains(links: Sequence[PageLink], *, explain: bool) -> list[Chain]:
    return [
        Chain(
            [Draft((link.start, link.end), "name" if page.is_name else "nominal")],
            page,
            link.score,
            candidates=[_candidate(page, [link.score])] if explain else None,
        )
        for link, page in links
    ]


def clustered_chains(
    analysis: Analysis, clusters: Groups, links: Sequence[PageLink], settings: ChainSettings
) -> list[Chain]:
    """A cluster takes the page with the most support, a longer name counting for more."""
    link_of = _names_with_links(analysis, links)
    names = sorted(link_of, key=lambda name: name.span)
    held = held_names(analysis, names)
    maker = ChainMaker(analysis, names, held, hosts(analysis, held))
    groups = form_groups(without_name_parts(analysis, names, clusters), names, held)
    chains = []
    for group in groups:
        support: Counter[catalog.Entity] = Counter()
        scores: dict[catalog.Entity, list[float]] = {}
        for name in (names[index] for index in group.names):
            if linked := link_of[name]:
                link, page = linked
                support.update({page: link.score * (name.span[1] - name.span[0]) ** 2})
                scores.setdefault(page, []).append(link.score)
        ranked = [page for page, _ in support.most_common()]
        chain = (
            maker.chain(group, ranked[0], max(scores[ranked[0]])) if ranked else maker.chain(group)
        )
        chain.candidates = (
            [_candidate(page, scores[page]) for page in ranked] if settings.explain else None
        )
        chains.append(chain)
    return chains + (maker.singletons(groups) if settings.singletons else [])


def _names_with_links(analysis: Analysis, links: Sequence[PageLink]) -> dict[Name, PageLink | None]:
    """The linker's spans and the names that it left. A link to part of a name is dropped."""
    found = [name for name in find_names(analysis) if name.probability >= LIKELY]
    name_at = {position: name for name in found for position in range(*name.span)}
    link_of: dict[Name, PageLink | None] = dict.fromkeys(found)
    for link, page in links:
        start, end = span = analysis.words.covering((link.start, link.end))
        touched = {name_at[position] for position in range(start, end) if position in name_at}
        if start < end and all(start <= n.span[0] and n.span[1] <= end for n in touched):
            for name in touched:
                link_of.pop(name, None)
            link_of[Name(span, (link.start, link.end), 1.0, not page.is_name)] = link, page
    return link_of


def _candidate(page: catalog.Entity, scores: list[float]) -> Candidate:
    return Candidate(page.title, page.qid, round(max(scores), 4), {"linked_mentions": len(scores)})
