import json
import lzma

from coref.training import plain_texts as module
from coref.training.plain_texts import Repeats, plain_texts

STORY = (
    "The ferry to Orm was late again on Monday, its owner said. Passengers waited for "
    "three hours in the rain. A new boat is to come in the spring."
)
OTHER = "Bees have left the town hall's roof. Nobody knows why. The mayor wants them back by June."


def test_a_story_is_known_in_another_layout_and_a_shared_phrase_is_not():
    known = Repeats([STORY])
    assert "Ferry late\n\n" + STORY.replace(". ", ".\n\n") in known
    assert OTHER not in known
    assert f"{OTHER} Passengers waited for three hours in the rain. {OTHER[::-1]}" not in known


def test_no_labelled_story_is_taught_and_long_talk_comes_in_stretches(tmp_path):
    call = "\n".join(f"Speaker 1: Sales in region {n} rose again. We are glad." for n in range(150))
    for name in module._WORDS:
        texts = [STORY, call if name == "earnings-calls" else OTHER]
        lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
        (tmp_path / f"{name}.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    found = {each.id: each.words.text for each in plain_texts(tmp_path, None, Repeats([STORY]))}
    assert found["wikinews-0"] == OTHER
    assert not any("ferry" in text for text in found.values())
    stretches = [text for name, text in found.items() if name.startswith("earnings-calls")]
    assert len(stretches) > 2
    assert all(text.startswith("Speaker 1:") and text in call for text in stretches)
