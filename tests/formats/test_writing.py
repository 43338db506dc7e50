import csv
import errno
import gzip
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.corpus.writing import check_suffix
from explorer.formats.table import csv_lines
from explorer.formats.writing import write_lines
from tests.project.full_project import RELEASED


@pytest.fixture
def earlier(tmp_path):
    path = tmp_path / "links.txt"
    path.write_text("earlier\n")
    return path


def test_a_full_disk_leaves_the_earlier_file_and_no_draft(earlier):
    def lines():
        yield from ["new"] * 5000
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(InputError, match="No space left"):
        drain(write_lines(earlier, lines()))
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier\n"]


def test_cancelling_leaves_the_earlier_file_and_no_draft(earlier):
    steps = write_lines(earlier, ["new"] * 5000)
    next(steps)
    steps.close()
    assert [path.read_text() for path in earlier.parent.iterdir()] == ["earlier\n"]


def test_a_private_file_stays_private_while_it_is_replaced(earlier):
    earlier.chmod(0o600)
    mode = earlier.stat().st_mode
    for _ in write_lines(earlier, ["new"]):
        assert {path.stat().st_mode for path in earlier.parent.iterdir()} == {mode}
    assert (earlier.read_text(), earlier.stat().st_mode) == ("new\n", mode)


def test_a_project_that_appears_while_an_export_is_written_is_spared(earlier):
    steps = write_lines(earlier, ["new"])
    next(steps)
    earlier.write_bytes(project := (RELEASED / "1.alignment").read_bytes())
    with pytest.raises(InputError, match="holds a project"):
        drain(steps)
    assert [path.read_bytes() for path in earlier.parent.iterdir()] == [project]


def test_the_old_draft_of_a_killed_writer_is_removed_and_a_live_one_is_not(earlier):
    old, live = (earlier.with_name(f".draft-0123abc{n}.txt") for n in range(2))
    old.touch(), live.touch(), os.utime(old, (1, 1))
    drain(write_lines(earlier, ["new"]))
    assert set(earlier.parent.iterdir()) == {earlier, live}


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere.*cannot be written"):
        drain(write_lines(tmp_path / "nowhere" / "a.txt", ["new"]))


def test_the_suffix_chooses_compression(tmp_path):
    drain(write_lines(tmp_path / "a.gz", ["é"]))
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == "é\n".encode()


@given(st.lists(st.lists(st.text('ab,;"\n\r é<&'), min_size=2, max_size=2), min_size=1))
def test_csv_round_trip(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("csv") / "table.csv"
    rows = [[f"x{cell}" for cell in row] for row in rows]
    drain(write_lines(path, csv_lines(rows)))
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == rows


def test_text_is_no_formula_and_numbers_stay_numbers():
    assert list(csv_lines([["=SUM(A1)", "<s>", -1.5, "-"]])) == ["\ufeff'=SUM(A1),<s>,-1.5,-"]


def test_a_read_only_file_is_refused_by_name(tmp_path, monkeypatch):
    (path := tmp_path / "kept.txt").write_text("old")
    monkeypatch.setattr("os.access", lambda *_: False)  # Root may write to anything.
    with pytest.raises(InputError, match=r"kept\.txt.*read-only"):
        drain(write_lines(path, ["new"]))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["pairs.tgz", "pairs.tsv.GZ", "pairs.xlsx.gz"])
def test_pairs_are_not_written_under_a_name_that_would_mislead(tmp_path, name):
    with pytest.raises(InputError, match="must name a format"):
        check_suffix(tmp_path / name)
