import pytest

from explorer.engine.alignment.posteriors import posteriors
from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT, GOLD
from explorer.project.lessons.sample import sample_project


@pytest.fixture(scope="module")
def sample():
    return drain(sample_project())


def test_the_gold_links_count_the_samples_own_tokens(sample):
    gold, bitext = sample[GOLD], sample.corpus.bitext
    assert len(gold.pairs) == 64
    for row, pair in enumerate(gold.pairs):
        full_stops = len(bitext.source[pair]) - 1, len(bitext.target[pair]) - 1
        assert gold.sure[row][-1] == gold.possible[row][-1] == full_stops


def test_the_sample_opens_on_ibm_1_as_published(sample):
    alignment = drain(sample.build(ALIGNMENT))[ALIGNMENT]
    assert [alignment.settings.label(n) for n in (1, 6)] == ["IBM 1, 1 of 5", "IBM 2, 1 of 3"]
    found = posteriors(alignment.models[2], sample.corpus.bitext, 0)
    assert found.counts[0].sum(axis=0) + found.null[0] == pytest.approx(1, abs=1e-5)
    assert (alignment.perplexity[1:] < alignment.perplexity[:-1]).all()
