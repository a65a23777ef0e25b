import json
import re

from coref.training.article_links import link_examples


def article(marked):
    """Links are written as [title|text]."""
    text, mentions = "", []
    for plain, title, label in re.findall(r"([^\[]*)(?:\[(.*?)\|(.*?)\])?", marked):
        text += plain + label
        if title:
            mentions.append({"start": len(text) - len(label), "end": len(text), "title": title})
    return json.dumps({"title": "A page", "text": text, "mentions": mentions}) + "\n"


def test_two_names_for_one_page_make_an_example_and_an_adjective_does_not(tmp_path):
    path = tmp_path / "articles.jsonl"
    path.write_text(
        article("He saw [Peru|Peru]. Then he ate [Peru|Peruvian] food.")
        + article("😀 [Ann|Ann Lee] met [Bo|Bo Lee]. It [Rain|rained]. Later [Ann|Lee] left.")
    )
    [example] = link_examples(path, 5)
    words = example.document.words
    assert words.text == "😀 Ann Lee met Bo Lee.\n\nLater Lee left."
    named = [[" ".join(words.forms[a:b]) for a, b in c] for c in example.clusters["ontonotes"]]
    assert named == [["Ann Lee", "Lee"], ["Bo Lee"]]
