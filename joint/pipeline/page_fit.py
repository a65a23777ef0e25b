"""How well a pronoun or a description fits a page: "she", "the French carmaker"."""

import numpy as np

from coref.pronouns import pronoun_of
from el.auto.fit_features import scaled_fit
from el.auto.name_candidates import NameCandidates
from el.auto.name_features import is_thing
from el.context.descriptions import noun_categories
from indexes.catalog import Entity
from joint.pipeline.mentions import Mentions

_NO_PAGE = Entity(id=-1, title="")


def page_fit(
    mentions: Mentions, found: NameCandidates, indices: np.ndarray, entities: np.ndarray
) -> dict[str, np.ndarray]:
    """Features for each pair of a mention's index and an entity's id, which is -1 for none."""
    # A page stands for all the mentions of its cluster, so most pairs recur.
    keys = indices.astype(np.int64) << 32 | entities + 1
    _, first, copies = np.unique(keys, return_index=True, return_inverse=True)
    columns = _features(mentions, found, indices[first], entities[first])
    return {name: values[copies] for name, values in columns.items()}


def _features(
    mentions: Mentions, found: NameCandidates, indices: np.ndarray, entities: np.ndarray
) -> dict[str, np.ndarray]:
    analysis = mentions.analysis
    pages = [found.pages.get(entity, _NO_PAGE) for entity in entities.tolist()]
    unique, at = np.unique(indices, return_inverse=True)
    heads = [analysis.words.forms[analysis.mentions[index].head] for index in unique]
    family = np.array([p.family if (p := pronoun_of(head)) else "" for head in heads], str)[at]
    plural = np.array([analysis.mentions[index].number == "plural" for index in unique], bool)[at]
    phrases = np.array([mentions.description(index) for index in unique], object)[at]
    nominal = phrases != ""
    nouns = np.array([head.lower() for head in heads], object)[at]
    pairs = list(zip(nouns, pages, strict=True))

    def flags(values: list[bool]) -> np.ndarray:
        return np.array(values, bool)

    gender = np.array([page.gender or page.likely_gender or "" for page in pages], str)
    person, thing = flags([p.category == "person" for p in pages]), flags([*map(is_thing, pages)])
    many = flags([page.number == "plural" for page in pages])
    he, she, it = (family == name for name in ("he", "she", "it"))
    they = (family == "they") | (nominal & plural)
    is_type = flags([noun in page.types for noun, page in pairs])
    has_category = flags([page.category in noun_categories(noun) for noun, page in pairs])
    in_title = flags(
        [n in p.title.lower().replace("(", "").replace(")", "").split() for n, p in pairs]
    )

    rows = np.flatnonzero(nominal & (entities >= 0))
    phrase_fit, noun_fit = np.zeros((2, len(pages)))
    for fit, words in ((phrase_fit, phrases), (noun_fit, nouns)):
        fit[rows] = scaled_fit(
            found.reader.description_fit([*words[rows]], [pages[r] for r in rows])
        )
    return {
        "gender_agrees": (he & (gender == "male")) | (she & (gender == "female")),
        "gender_clashes": (he & (gender == "female")) | (she & (gender == "male")),
        "animacy_agrees": ((he | she) & person) | (it & thing),
        "animacy_clashes": ((he | she) & thing) | (it & person),
        "number_agrees": they & many,
        "number_clashes": (they & person) | ((he | she | it) & many),
        "type_noun_matches": nominal & is_type,
        "type_noun_differs": nominal & flags([bool(page.types) for page in pages]) & ~is_type,
        "noun_in_title": nominal & in_title,
        "category_agrees": nominal & has_category,
        "category_clashes": nominal
        & flags([bool(noun_categories(n)) for n in nouns])
        & ~has_category,
        "describes_person": nominal & person,
        "describes_page": nominal,
        "description_fit": phrase_fit,
        "noun_fit": noun_fit,
    }
