"""Mentions are in [brackets]. One with * is no person, and one with a mark of ROLES no subject."""

import re

import pytest

from coref.mentions import FoundMention
from coref.quotations import Narration, attribute_quotes, follow_dialogue
from textcore.text.words import split_words

VERBS = "said asked told laughed turned frowned left was came replied saw".split()
ROLES = {"~": "other", ">": "object", "=": "apposition", "^": "possessor"}


def speakers(markup):
    text = re.sub(r"[\[\]~*>=^]", "", markup)
    words = split_words(text)
    mentions = []
    for found in re.finditer(r"\[([~*>=^]*)(.*?)\]", markup):
        start = len(re.sub(r"[\[\]~*>=^]", "", markup[: found.start()]))
        span = words.covering((start, start + len(found[2])))
        kind = "name" if found[2].istitle() else "nominal"
        entity_type = "organization" if "*" in found[1] else "person"
        role = ROLES.get(found[1].strip("*"), "subject")
        mentions.append(FoundMention(span, span[1] - 1, kind, entity_type, None, None, role))
    tags = ["VBD" if form in VERBS else "other" for form in words.forms]
    narration = Narration(words, mentions, tags)
    quotations = attribute_quotes(narration)
    follow_dialogue(narration, quotations, {m.head: words.forms[m.head] for m in mentions})
    return " ".join(words.forms[q.speaker.head] if q.speaker else "-" for q in quotations)


NEWS = {
    '"We won," [Ann] said.': "Ann",
    '"We won," said [Ann].': "Ann",
    '"We won", according to [~*Acme].': "Acme",
    '[Ann] told [~Bo], "We won."': "Ann",
    '[Bo] left. "We won," [she] told [~Bo]. "It was close."': "she she",
    '[Ann], [~a teacher], said [she] was shocked. "I had no idea."': "Ann",
    '[~Ann], [=a teacher], said [she] was shocked. "I had no idea."': "Ann",
    '[~Ann], [~a nurse], said it was late. "I have not slept."': "Ann",
    'After meeting [>Ann], [a nurse] said it was late. "I have not slept."': "nurse",
    '[Ann] said [Bo] was late, calling it "a disgrace".': "Ann",
    '[Ann] saw [~Bo], who said, "I lost."': "Bo",
    '[Ann] was told by [~Bo]: "You lost."': "Bo",
    '[Ann] said: "One thing.\n\n"And another."\n\n[Bo] left.': "Ann Ann",
    '[Bo] left.\n\n"One thing.\n\n"And another," said [Ann].': "Ann Ann",
    '[Bo] said: "Guilty." [Ann] said: "Not so."': "Bo Ann",
    '[Bo] left the court.\n\n"I will get even with them all."': "-",
    '[Ann] saw the film "Life of Pi" twice.': "",
    '[Ann] said [she] took a drug called "ice".': "",
    '[Ann] took a drug called "ice".': "",
    '[Ann] says that the term "ice" is old.': "",
    '[Ann] showed a plan called "Clean Air Now" today.': "",
    '[Ann] left. "Clean Air Now" was her plan.': "",
    '"Go Home" said [Ann].': "Ann",
    '[Ann] left, and [Bo] was like, "Why did you go?"': "Bo",
    '[I] met [~Bo], and the answer was "you should ask a scholar first".': "-",
    '[*The row] led [>Bo] to say "I was far too quick".': "Bo",
    '[the mayor], [=Ann], called it "a disgrace".': "Ann",
    '[~Ann], [=the mayor], wrote "We mourn."': "Ann",
    '[~Ann], on deck when [*the wave] came, said: "It hurt."': "Ann",
    '[Ann], when [Bo] left, said: "Good."': "Ann",
    """[Ann] blamed [^Bo]'s "no new taxes" remark.""": "Bo",
    '[Ann] blamed the "no new taxes" remark.': "",
    '[Ann] said [Bo] referred to it as "a farce".': "Bo",
    '[Ann] told of [~Bo] calling her "a fraud".': "Bo",
    '[Ann] saw me. "You are not wanted here any more."': "-",
    '[*Acme] left a note: "We are closed for good."': "Acme",
    '[Ann] chose "to play the parts that I love most".': "Ann",
}
FICTION = {
    '"Is it you?" asked [Ann].\n"Yes," said [Bo].\n"Why?"\n"It rains."\n"So?"': "Ann Bo Ann Bo Ann",
    '"No!" [he] laughed.\n"Why?" [Ann] asked, "tell me."': "he Ann Ann",
    '"Well?" said [Ann].\n[Bo] frowned. "I doubt it."\n"Why?"': "Ann Bo Ann",
    '"Is it you, [~Cy]?" asked [Ann].\n"Yes."\n"Good!" said [Bo].': "Ann Cy Bo",
    '"Well," said [Ann], "is it let?" [Bo] replied that it was. "Oh!" said [Cy].': "Ann Ann Cy",
}


@pytest.mark.parametrize("markup", [*NEWS, *FICTION])
def test_speakers(markup):
    assert speakers(markup) == (NEWS | FICTION)[markup]
