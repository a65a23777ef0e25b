"""What a dump's header says about its wiki, and what that makes of a link's target."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from urllib.parse import unquote, urlsplit

from lxml import etree

from indexes.catalog import normalise_title
from indexes.manifest import is_english

_FILE_KEY, _CATEGORY_KEY = "6", "14"
# MediaWiki knows these on every wiki, beside the names in the wiki's own language.
_CANONICAL = (
    "user project wikipedia file image mediawiki template help category portal draft module"
)
_DEFAULT_NAMESPACES = frozenset(
    [name + talk for name in _CANONICAL.split() for talk in ("", " talk")]
    + ["media", "special", "talk", "wp"]
)
_SISTER_PROJECTS = frozenset(
    "b c d m n q s v w voy wikt commons meta mw species doi wikibooks wikidata wikinews "
    "wikiquote wikisource wikispecies wikiversity wikivoyage wiktionary".split()
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")


class Target(Enum):
    """A link that leads to no article."""

    HIDDEN = auto()  # a category, a file or another language's page: it shows no text
    ELSEWHERE = auto()


@dataclass(frozen=True, kw_only=True)
class Site:
    wiki: str = ""
    language: str = "en"
    article_url: str = ""
    capitalises_titles: bool = True
    namespaces: frozenset[str] = _DEFAULT_NAMESPACES
    file_namespaces: frozenset[str] = frozenset(["file", "image"])
    category_namespaces: frozenset[str] = frozenset(["category"])

    @classmethod
    def from_header(cls, root: etree._Element) -> "Site":
        """Read a `<mediawiki>` element; what it leaves out takes MediaWiki's defaults."""
        language = root.get("{http://www.w3.org/XML/1998/namespace}lang", "en")
        names = {
            element.get("key"): element.text.lower()
            for element in root.iterfind("{*}siteinfo/{*}namespaces/{*}namespace")
            if element.text
        }
        base = urlsplit(root.findtext("{*}siteinfo/{*}base") or "")
        if base.path.startswith("/wiki/"):
            article_url = f"{base.scheme}://{base.netloc}/wiki/"
        elif base.netloc:
            path = "/".join(base.path.split("/")[:-1])
            ending = f"{base.path}?title=" if base.query else f"{path}/"
            article_url = f"{base.scheme}://{base.netloc}{ending}"
        else:
            article_url = f"https://{language}.wikipedia.org/wiki/"
        return cls(
            wiki=root.findtext("{*}siteinfo/{*}dbname") or "",
            language=language,
            article_url=article_url,
            capitalises_titles=root.findtext("{*}siteinfo/{*}case") != "case-sensitive",
            namespaces=cls.namespaces | set(names.values()),
            file_namespaces=cls.file_namespaces | {names.get(_FILE_KEY, "file")},
            category_namespaces=cls.category_namespaces | {names.get(_CATEGORY_KEY, "category")},
        )

    @property
    def is_english(self) -> bool:
        return is_english(self.language)

    def resolve(self, target: str) -> str | Target:
        """The title of the article that a link's target names."""
        if "%" in target:
            target = unquote(target)
        if ":" in target:
            shown = target.lstrip().startswith(":")
            target = target.strip().removeprefix(":")
            prefix, colon, _ = target.partition(":")
            space = prefix.replace("_", " ").strip().lower()
            if colon and (space in self.namespaces or space in _SISTER_PROJECTS):
                hidden = space in self.file_namespaces or space in self.category_namespaces
                return Target.HIDDEN if hidden and not shown else Target.ELSEWHERE
            if colon and _LANGUAGE_CODE.fullmatch(prefix):
                return Target.ELSEWHERE if shown else Target.HIDDEN
        return normalise_title(target, self.capitalises_titles) or Target.ELSEWHERE
