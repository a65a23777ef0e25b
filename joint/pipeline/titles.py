"""A title that stands for its holder, "the Prime Minister", is a description and no name."""

from coref.analysis import Groups
from indexes.traits.titles import is_headed_by_role
from joint.pipeline.mentions import Mentions


def without_held_titles(mentions: Mentions, groups: Groups) -> Mentions:
    """Less the titles that corefer with a named person, which would be linked to the office."""
    held: set[int] = set()
    for group in groups:
        people = {
            index: name
            for index in group
            if mentions.analysis.mentions[index].entity_type == "person"
            and (name := mentions.proper_name_of(index)) is not None
        }
        titles = [name for index, name in people.items() if _is_title(mentions, index, name)]
        if len(titles) < len(people):
            held.update(titles)
    names = [name for number, name in enumerate(mentions.names) if number not in held]
    return Mentions.of(mentions.analysis, names) if held else mentions


def _is_title(mentions: Mentions, index: int, number: int) -> bool:
    """The article tells "the King" from the surname "King"."""
    words, name = mentions.analysis.words, mentions.names[number]
    start = mentions.analysis.mentions[index].span[0]
    has_article = words.forms[start].lower() == "the" and name.span[0] == start + 1
    return has_article and is_headed_by_role(words.text[slice(*name.characters)])
