"""A text that the joint scorers learn from: the pages of its names, and its coreference."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from coref.document import GoldDocument
from el.auto.names import Name
from el.training.passages import Passage
from indexes.knowledge_base import KnowledgeBase
from joint.training.kb_view import OwnLinks
from joint.training.passages import own_links
from textcore.text.words import Words, split_words

NO_PAGE = -1


@dataclass(frozen=True, kw_only=True)
class LinkedText:
    words: Words
    by_phrase: dict[str, int] = field(default_factory=dict)
    """The page, or NO_PAGE, of each labelled phrase in lower case. Others are unlabelled."""
    by_head: dict[int, int] = field(default_factory=dict)
    """Where every mention is labelled: the page, or NO_PAGE, by the position of its head."""
    own_links: OwnLinks = ()
    concepts: bool = False
    """Whether its common nouns are to be linked too."""
    document: GoldDocument | None = None
    """With all its clusters, in OntoNotes' scheme."""
    cluster_of_head: dict[int, int] = field(default_factory=dict)
    """Where only some coreference is known: the cluster of each known mention's head."""
    anaphors: frozenset[int] = frozenset()
    """Those of the heads whose antecedents are all known."""
    is_made: bool = False
    """Whether its anaphor was put in for a name."""

    @classmethod
    def of(cls, passage: Passage, kb: KnowledgeBase) -> "LinkedText":
        """A link holds for its phrase wherever that stands, and a person's for the surname."""
        phrases = {
            passage.text[each.start : each.end].lower(): each.entity
            for each in passage.targets[::-1]
        }
        by_phrase = {
            phrase.split()[-1]: page
            for phrase, page in phrases.items()
            if page is not None and " " in phrase and kb.entity(page).category == "person"
        }
        by_phrase |= {p: NO_PAGE if page is None else page for p, page in phrases.items()}
        return cls(
            words=split_words(passage.text), by_phrase=by_phrase, own_links=own_links(passage)
        )

    def pages_of(self, names: Sequence[Name]) -> list[int | None]:
        """Each name's page; None where the text does not say."""
        if self.by_head:
            return list(map(self._page_by_head, names))
        # A common noun that no editor linked is not worth a link.
        return [
            self.by_phrase.get(
                self.words.text[slice(*name.characters)].lower(),
                NO_PAGE if name.is_concept else None,
            )
            for name in names
        ]

    def _page_by_head(self, name: Name) -> int | None:
        if name.is_concept or name.tag in ("JJ", "NNPS", "NNS"):
            return None  # GUM links no common noun, "French" or "Britons".
        assert self.document and self.document.syntax.heads
        parents, inside = self.document.syntax.heads, range(*name.span)
        outermost = [at for at in inside if at in self.by_head and parents[at] not in inside]
        return self.by_head[outermost[-1]] if outermost else None
