import pytest

from tests.engine.alignment.reference import TEXTBOOK
from tests.engine.alignment.test_diagnosis import PAIRS, homework


def write(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return path


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        (["ibm1", "--no-null"], "IBM 1 at iteration 3, without NULL."),
        (["ibm2"], "IBM 2 at iteration 3, started from iteration 5 of IBM 1, with NULL"),
    ],
)
def test_our_own_table_is_right(cli, tmp_path, options, verdict):
    long = tuple(
        " ".join(side * 9) for side in (["a", "black", "cat", "sleeps"], ["un", "chat", "noir", "dort"])
    )
    corpus, table = write(tmp_path / "corpus.tsv", [*PAIRS, long, ("A cat.", "Un chat.")]), tmp_path / "t"
    assert cli("align", corpus, "--table", table, "--iterations", 3, "--model", *options).code == 0
    code, out, _ = cli("diagnose", corpus, "--table", table)
    assert code == 0 and verdict in out


def test_a_slip_exits_1_with_a_cell_worked_out(cli, tmp_path):
    t = homework(TEXTBOOK, 2, null=None, way="REVERSED")
    table = write(tmp_path / "t", [(*words, p) for words, p in t.items()])
    code, out, _ = cli("diagnose", write(tmp_path / "corpus.tsv", TEXTBOOK), "--table", table)
    assert code == 1 and out.startswith("The direction is reversed")
    assert out.splitlines()[-1].split("   ")[-1].strip() in (
        "0.5 ÷ 1.167 = 0.428571",
        "0.3333 ÷ 1.833 = 0.181818",
    )


@pytest.mark.parametrize(("words", "advice"), [("xyxy", "Write one iteration"), ("wxyz", "more than 3 rows")])
def test_a_table_that_is_too_long_is_told_why(cli, tmp_path, monkeypatch, words, advice):
    monkeypatch.setattr("explorer.formats.t_table.MOST_ROWS", 3)
    table = write(tmp_path / "t", [("a", word, n / 10) for n, word in enumerate(words * 2, 1)])
    code, _, err = cli("diagnose", write(tmp_path / "corpus.tsv", TEXTBOOK), "--table", table)
    assert code and advice in err
