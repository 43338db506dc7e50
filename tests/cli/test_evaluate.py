import pytest
from sacrebleu import BLEU, CHRF
from sacrebleu.significance import PairedTest

from explorer.engine.steps import drain
from explorer.project.file import save_project
from explorer.project.translation import WEIGHTS, decoder_of
from tests.tuning_data import sample_part, trained, write_part


def test_scores_and_p_values_are_sacrebleus(cli, tmp_path):
    test, systems, arguments = sample_part("test.tsv", 16), [], []
    for name, deletions in (("a", 3.0), ("b", 2.6), ("c", -5.0), ("same", 3.0)):
        project = trained().with_input(WEIGHTS, {"phrases": {"deletions": deletions}})
        drain(save_project(project, path := tmp_path / f"{name}.alignment"))
        systems.append((name, drain(decoder_of(project).translate(test.source.lines))))
        arguments += ["--project", path]
    done = cli("evaluate", write_part(tmp_path, "test.tsv", 16), *arguments)
    header, *rows = (line.split("\t") for line in done.out.splitlines())
    assert header[:5] == ["project", "BLEU", "chrF", "BLEU difference", "BLEU p"]
    assert {len(row) for row in rows} == {len(header)}

    metrics = {"BLEU": BLEU(lowercase=True), "chrF": CHRF(lowercase=True)}
    _, results = PairedTest(systems[:3], metrics, [test.target.lines], test_type="bs", n_samples=1000)()
    for n, expected in enumerate((results["BLEU"], results["chrF2"])):
        assert [row[1 + n] for row in rows[:3]] == [f"{each.score:.2f}" for each in expected]
        p_values = [each.p_value for each in expected[1:]]
        assert [float(row[4 + 2 * n]) for row in rows[1:3]] == pytest.approx(p_values, abs=1e-4)
    assert rows[3][3:] == ["+0.00", "1.0000"] * 2
    assert "in BLEU could be chance" in done.err.splitlines()[-1]


def test_training_pairs_in_the_set_are_told(cli, tmp_path):
    drain(save_project(trained(), tmp_path / "a.alignment"))
    done = cli("evaluate", write_part(tmp_path, "train.tsv", 5), "--project", tmp_path / "a.alignment")
    assert "5 of the 5 pairs are in its training corpus" in done.err and len(done.out.splitlines()) == 2
