import json

from joint import cli
from joint.corpus import cluster


def test_ray_gives_the_same_output_in_the_same_order(
    ray_address, starter_kb, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(cluster, "BATCH_DOCUMENTS", 2)
    corpus = tmp_path / "in.jsonl"
    texts = (f"Barack Obama spent {days} days in Nairobi." for days in range(15))
    corpus.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    command = ["annotate", str(corpus), "--kb", str(starter_kb), "--linker", "tagme", "--no-coref"]
    assert cli.main(command) == 0
    alone = capsys.readouterr().out
    assert cli.main([*command, "--ray", ray_address]) == 0
    assert capsys.readouterr().out == alone
    assert alone.count("wiki/Nairobi") == 15
