from coref.training.examples import gap_example
from coref.training.recipe import gap_split

HEADER = "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref".replace(" ", "\t")


def write_gap(folder, count):
    row = "Ann met Eve and she left.\tshe\t16\tAnn\t0\tFALSE\tEve\t8\tFALSE"
    (folder / "gap").mkdir()
    rows = [HEADER, *(f"row{number}\t{row}" for number in range(count))]
    (folder / "gap" / "gap-development.tsv").write_text("\n".join(rows))


def test_the_held_out_part_of_gap_is_never_trained_on(tmp_path):
    write_gap(tmp_path, 503)
    train, dev = ({each.id for each in gap_split(tmp_path, split)} for split in ("train", "dev"))
    assert (len(train), len(dev), train & dev) == (3, 500, set())


def test_a_pronoun_that_refers_to_neither_name_gives_two_refusals(tmp_path):
    write_gap(tmp_path, 1)
    verdicts = gap_example(gap_split(tmp_path, "dev")[0]).verdicts
    assert [(each.pronoun, each.name, each.corefer) for each in verdicts] == [
        ((4, 5), (0, 1), False),
        ((4, 5), (2, 3), False),
    ]
