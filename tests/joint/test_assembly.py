from indexes.catalog import Entity
from joint.assembly import Chain, Draft, assemble, merge_chains

TEXT = "Victoria Chen, the Fed, oil, Chen, Federal Reserve, oil"
FED, OIL = Entity(id=1, title="Federal Reserve"), Entity(id=2, title="Oil", is_name=False)


def chain(start, end, kind="name", **fields):
    return Chain([Draft((start, end), kind)], **fields)


def test_names_merge_by_page_or_surname_and_topics_do_not():
    chains = [
        chain(35, 50, page=FED, score=0.9),
        chain(0, 13, guessed_type="person"),
        chain(19, 22, page=FED, score=0.6),
        chain(24, 27, "nominal", page=OIL, score=0.5),
        chain(29, 33, guessed_type="person"),
        chain(52, 55, "nominal", page=OIL, score=0.5),
    ]
    document = assemble("id", TEXT, merge_chains(TEXT, chains))
    assert [
        (e.name, e.title, e.score, [m.text for m in e.mentions]) for e in document.entities
    ] == [
        ("Victoria Chen", None, None, ["Victoria Chen", "Chen"]),
        ("Federal Reserve", "Federal Reserve", 0.9, ["Fed", "Federal Reserve"]),
        ("oil", "Oil", 0.5, ["oil"]),
        ("oil", "Oil", 0.5, ["oil"]),
    ]
    assert [mention.entity for mention in document.mentions] == [0, 1, 2, 0, 1, 3]


def test_a_surname_that_two_people_bear_joins_neither():
    text = "Ann Lee, Tom Lee, Lee"
    chains = [chain(*span, guessed_type="person") for span in ((0, 7), (9, 16), (18, 21))]
    assert len(merge_chains(text, chains)) == 3
