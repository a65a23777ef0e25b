from indexes.catalog import Entity
from joint.pipeline.assembly import assemble
from joint.pipeline.clusters import Cluster
from joint.pipeline.merging import merge
from joint.pipeline.naming import name_clusters
from joint.pipeline.selection import new_mention
from joint.pipeline.text import Text, lay_out

TEXT = "Victoria Chen, the Fed, oil, Chen, Federal Reserve, oil"
FED, OIL = Entity(id=1, title="Federal Reserve"), Entity(id=2, title="Oil", is_name=False)


def cluster(start, end, kind="name", text=TEXT, **fields):
    return Cluster(shown=[new_mention(text, (start, end), kind)], **fields)


def test_names_merge_by_page_or_surname_and_concepts_do_not():
    clusters = [
        cluster(35, 50, page=FED, score=0.9),
        cluster(0, 13, guessed_type="person"),
        cluster(19, 22, page=FED, score=0.6),
        cluster(24, 27, "nominal", page=OIL, score=0.5),
        cluster(29, 33, guessed_type="person"),
        cluster(52, 55, "nominal", page=OIL, score=0.5),
    ]
    text, named = Text("id", TEXT), name_clusters(merge(TEXT, clusters), TEXT, None)
    document = assemble(text, lay_out(text), None, named, quotes=[])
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
    clusters = [
        cluster(*span, text=text, guessed_type="person") for span in ((0, 7), (9, 16), (18, 21))
    ]
    assert len(merge(text, clusters)) == 3


def test_a_surname_with_a_courtesy_title_joins_its_bearer():
    text = "Tom Lee, Mr Lee, Bo Lee Park"
    spans = ((0, 7), (9, 15), (17, 28))
    merged = merge(text, [cluster(*span, text=text, guessed_type="person") for span in spans])
    assert [each.shown_names(text) for each in merged] == [["Tom Lee", "Mr Lee"], ["Bo Lee Park"]]


def test_a_place_is_named_after_itself_and_not_its_people():
    text, page = "Tonga, Tongans", Entity(id=1, title="Tonga", category="place")
    clusters = [cluster(*span, text=text, page=page) for span in ((0, 5), (7, 14))]
    assert [each.name for each in name_clusters(merge(text, clusters), text, None)] == ["Tonga"]


def test_a_linked_person_is_named_without_an_office():
    text, page = "Mayor Ann Lee", Entity(id=1, title="Ann Lee", category="person")
    assert name_clusters([cluster(0, 13, text=text, page=page)], text, None)[0].name == "Ann Lee"


def test_a_name_beats_a_longer_title():
    text = "Ann Lee, Information Minister"
    shown = [new_mention(text, span, "name") for span in ((0, 7), (9, 29))]
    assert name_clusters([Cluster(shown=shown)], text, None)[0].name == "Ann Lee"
