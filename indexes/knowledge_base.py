"""A KB folder, opened for reading."""

import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexes.additions import Addition, read_additions
from indexes.anchors import NAME, REDIRECT, TITLE, Alias, AnchorDictionary
from indexes.arrays import open_array
from indexes.catalog import Catalog, Entity
from indexes.inlinks import InLinks
from indexes.integrity import array_files, damaged_files
from indexes.manifest import Manifest, damage_error
from indexes.migrations import upgrade_entity
from indexes.popularity import DEFAULT_PRIOR, PRIORS_FILE, popularity
from indexes.qualifiers import split_title
from indexes.traits.inference import with_category

_REMEMBERED = 20_000


class KnowledgeBase:
    """Entities, anchors and in-links. One instance can serve several threads.

    The dump's entities have the ids 0 to `wiki_size - 1`, the most popular first; but in the
    starter KB, little-known bare titles come last. Those that the user added follow, and are also
    listed in `added`.
    """

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.manifest = Manifest.read(self.path)
        self.wiki_size = self.manifest.counts["entities"]
        self.added: list[Entity] = []
        self._own: dict[int, Entity] = {}
        self._read: dict[int, Entity] = {}
        if damaged := damaged_files(self.path, self.manifest, array_files(self.manifest)):
            raise damage_error(self.path, ", ".join(damaged))
        try:
            self._catalog = Catalog(self.path, self.manifest)
            self._longer = lru_cache(_REMEMBERED)(self._catalog.ids_beginning_with)
            self.inlinks = InLinks(self.path, self.manifest.counts["linking_pages"])
            has_priors = PRIORS_FILE in self.manifest.files
            self._priors = open_array(self.path / PRIORS_FILE) if has_priors else np.zeros(0)
            aliases = [alias for row in read_additions(self.path) for alias in self._add(row)]
            self.anchors = AnchorDictionary(self.path, aliases)
        except (OSError, EOFError, ValueError, sqlite3.Error) as error:
            raise damage_error(self.path, str(error)) from None
        self._own_titles = {entity.title: entity.id for entity in self._own.values()}
        self._own_qids = {entity.qid: entity.id for entity in self._own.values()}

    def __len__(self) -> int:
        return self.wiki_size + len(self.added)

    def entity(self, entity_id: int) -> Entity:
        return self.entities([entity_id])[0]

    def entities(self, ids: Iterable[int]) -> list[Entity]:
        """The entities in the order asked for; KeyError for an id that is not in the KB."""
        wanted = [int(entity_id) for entity_id in ids]
        known = self._read = self._read if len(self._read) < _REMEMBERED else {}
        if new := [each for each in wanted if each not in known]:
            stored = self._catalog.entities(new).items()
            known.update({at: upgrade_entity(each, self.manifest) for at, each in stored})
        return [self._own.get(each) or known[each] for each in wanted]

    def popularity(self, ids: ArrayLike) -> NDArray[np.float64]:
        """From 0 to 1, by in-links and, where the KB knows them, views."""
        rows = np.asarray(ids, np.intp)
        priors, stored = np.full(rows.shape, DEFAULT_PRIOR), rows < len(self._priors)
        priors[stored] = self._priors[rows[stored]]
        return popularity(self.inlinks.count(rows) + priors, self.inlinks.pages)

    def best_known(self, category: str, among: int) -> dict[int, str]:
        """Of the `among` most popular entities, the titles of this category's, in order."""
        among = min(among, self.wiki_size)
        if self.manifest.format_version == 1:  # It stores no categories.
            titles, unsure = {}, self.entities(range(among))
        else:
            titles = self._catalog.titles_in_category(category, among)
            unsure = [entity for entity in self._own.values() if entity.id < among]
        for entity in unsure:
            titles.pop(entity.id, None)
        titles |= {each.id: each.title for each in unsure if each.category == category}
        return dict(sorted(titles.items()))

    def beginning_with(self, words: str, count: int) -> list[Entity]:
        """The best known entities whose titles have more words after these."""
        return self.entities(self._longer(words, count))

    def find_title(self, title: str) -> int | None:
        """The entity with this title, or the one that it redirects to."""
        found = self._own_titles.get(title)
        if found is None:
            found = self._catalog.find_article(title)
        return self._catalog.find_redirect(title) if found is None else found

    def find_qid(self, qid: str) -> int | None:
        return self._own_qids[qid] if qid in self._own_qids else self._catalog.find_qid(qid)

    def find_page_id(self, page_id: int) -> int | None:
        return self._catalog.find_page_id(page_id)

    def amended_by(self, title: str) -> Entity | None:
        """The article that an added row with this very title amends, if any.

        A bare title that nothing links to is too likely a namesake of the user's own entity.
        """
        found = self._catalog.find_article(title)
        if found is None or (page := self.entity(found)).title != title:
            return None
        return None if page.title_only and not self.inlinks.count(found) else page

    def _add(self, row: Addition) -> list[Alias]:
        """Make the row an entity, or, if an article has its very title, amend that one."""
        known = self.amended_by(row.title)
        known = known or Entity(id=len(self), title=row.title, number="singular")
        entity = replace(
            known,
            qid=row.id or known.qid,
            url=row.url or known.url,
            description=row.description or known.description,
            gender=row.gender or known.gender,
            types=tuple(row.types) or known.types,
        )
        if row.category:
            entity = replace(entity, category=row.category)
        elif row.types or entity.id >= self.wiki_size:
            entity = with_category(entity)
        self._own[entity.id] = entity
        kinds = dict.fromkeys(row.aliases, REDIRECT)
        if entity.id >= self.wiki_size:
            self.added.append(entity)
            kinds[split_title(row.title)[0]] = TITLE
        name = NAME if entity.is_name else 0
        return [Alias(phrase, entity.id, kind | name) for phrase, kind in kinds.items()]
