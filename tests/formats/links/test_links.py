import gzip

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.links import Links
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.links.fitting import Fit, check_fit, likeliest_fit
from explorer.formats.links.pharaoh import format_links, gold_lines
from explorer.formats.links.reading import read_links
from tests.shared_data import DATA, needs_data

PHARAOH = "0-0 1?2 2-1\n\n0-1\n"
NAACL = "0001 1 1 S\n0001 2 3 P\n0001 3 2\n0001 0 2 S\n0003 1 2 S 0.9\n"
GIZA = """# Sentence pair (1) source length 3 target length 3 alignment score : 0.1
la maison bleue
NULL ({ }) the ({ 1 }) blue ({ 3 }) house ({ 2 })
# Sentence pair (2) source length 1 target length 3 alignment score : 1e-05
# oui oui
NULL ({ 1 }) yes ({ 2 3 })
"""

reused_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
cells = st.sets(st.tuples(st.integers(0, 300), st.integers(0, 300)), max_size=6)


@pytest.fixture
def read(tmp_path):
    def read_(content):
        (path := tmp_path / "some.links").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return drain(read_links(path))

    return read_


@pytest.mark.parametrize(
    "content",
    [
        PHARAOH,
        "2-1\t1p2  0-0 0-0 \r\n \r\n0-1",
        PHARAOH.encode("utf-16"),
        gzip.compress(PHARAOH.encode(), mtime=0),
        NAACL,
        "\n" + NAACL.replace(" ", "\t").lower() + "\n",
    ],
)
def test_the_same_links_however_they_are_written(read, content):
    file = read(content)
    assert list(file.sure) == [[(0, 0), (2, 1)], [], [(0, 1)]]
    assert list(file.possible) == [[(0, 0), (1, 2), (2, 1)], [], [(0, 1)]]


def test_giza(read):
    file = read(GIZA)
    assert list(file.sure) == [[(0, 0), (1, 2), (2, 1)], [(0, 1), (0, 2)]]
    assert file.lengths.tolist() == [[3, 3], [1, 3]]


@reused_folder
@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=8))
def test_round_trip(read, pairs):
    sure, possible = Links.of(s for s, _ in pairs), Links.of(s | p for s, p in pairs)
    assert list(read("".join(f"{line}\n" for line in format_links(sure))).possible) == list(sure)
    file = read(
        "".join(f"{line}\n" for line in gold_lines(Gold(np.arange(len(pairs)), sure, possible), len(pairs)))
    )
    assert (list(file.sure), list(file.possible)) == (list(sure), list(possible))


@reused_folder
@given(
    st.sampled_from([PHARAOH, NAACL, GIZA]),
    st.integers(0, 250),
    st.integers(0, 9),
    st.text("09-?p \n#({})٣\x1c", max_size=9),
)
def test_damage_is_read_or_refused(read, content, at, cut, junk):
    at %= len(content)
    try:
        file = read(content[:at] + junk + content[at + cut :])
    except InputError as error:
        assert "some.links" in str(error)
    else:
        assert file.cells.min(initial=0) >= 0 and file.pairs.max(initial=-1) < len(file)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("0-0\n0-0 1:1\n", "line 2: “1:1” is not a link"),
        ("0-0\n-1-0\n", "line 2: “-1-0” is not a link"),
        ("0-0\n\n0-70000\n", "line 3: names word 70,000"),
        ("1 1 1 S\n1 2 S\n", "line 2: is not a link"),
        ("0 1 1 S\n", "line 1: names pair 0"),
        (GIZA.replace("({ 3 })", "({ 4 })"), "line 3: names word 4 of a sentence of 3"),
        (GIZA.replace("blue ({ 3 }) ", ""), "line 3: should have NULL and 3 words"),
        (GIZA.replace("(2)", "(1)"), "line 4: pair 1 is there twice"),
        (GIZA.rsplit("NULL", 1)[0], "line 5: the file ends in the middle"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_which_pairs_have_gold(read):
    assert read(PHARAOH).gold().pairs.tolist() == [0, 2]
    assert read("0-0\n\n-\n\n").trimmed().gold().pairs.tolist() == [0, 2]
    assert read("\n\n0-0\n\n").gold(10).pairs.tolist() == [12]
    assert read(NAACL).gold().pairs.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0-0\n0-0 7-7\n", "line 2: a link is out of range.*of 2 and 4 words.$"),
        ("1-1 3-3\n2-4\n", "line 1: .*counted from 1, with the source first"),
        ("0-0\n3-1\n", "line 2: .*counted from 0, with the target first"),
        ("0-0\n0-0\n0-0\n", "has 3 pairs, but the corpus has 2"),
        (GIZA, "pair 2 has 1 and 3 words here, but should have 2 and 4"),
    ],
)
def test_links_that_do_not_fit_the_corpus(read, content, message):
    with pytest.raises(InputError, match=message):
        check_fit(read(content), Fit(), np.array([[3, 3], [2, 4]]))


@pytest.mark.parametrize(
    "fit", [Fit(n, b, swap) for b in (0, 1) for swap in (False, True) for n in (0, 123, 290)]
)
def test_the_reading_and_the_place_are_found(read, fit):
    random = np.random.default_rng(1)
    lengths = random.integers(3, 12, (300, 2))
    links = Links.of([(i, int(random.integers(m))) for i in range(l)] for l, m in lengths)  # noqa: E741
    base, order = fit.base, -1 if fit.target_first else 1
    lines = (
        " ".join("-".join(str(n + base) for n in cell[::order]) for cell in links[p])
        for p in range(fit.first, fit.first + 10)
    )
    assert likeliest_fit(read("\n".join(lines)), lengths, links) == fit


@needs_data
def test_the_hansards_gold_is_the_same_in_three_forms():
    names = "hansards/gold.links", "hansards/test.wa.nullalign", "user-files/fast_align/enfr.gold"
    plain, naacl, from_one = (drain(read_links(DATA / name)) for name in names)
    for other in (naacl, from_one.read_as(base=1)):
        assert (list(other.sure), list(other.possible)) == (list(plain.sure), list(plain.possible))


def test_scores_after_links_are_passed_over(read):
    assert list(format_links(read("0-0:0.9 1-2:1e-05\n\n2-1:1\n").sure)) == ["0-0 1-2", "", "2-1"]


@pytest.mark.parametrize("heading", ["# 1", "# Alignment probability= -12.5"])
def test_thot_leaves_the_lengths_out_of_its_headings(read, heading):
    thot = read("\n".join(heading if "Sentence" in line else line for line in GIZA.splitlines()))
    assert list(format_links(thot.sure)) == ["0-0 1-2 2-1", "0-1 0-2"]
    assert thot.lengths.tolist() == [[3, 3], [1, 3]]
