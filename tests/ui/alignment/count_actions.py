"""Counts a scripted user's actions on real pairs: pytest -s -n0 tests/ui/alignment/count_actions.py"""

import numpy as np
import pytest

from explorer.engine.alignment.links.corrections import Correction, as_corrections
from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.state import Project
from tests.benchmarks.second_pass_weights import GoldSet
from tests.shared_data import needs_data
from tests.ui.alignment.test_correcting import by_keys, by_mouse, correct


@needs_data
@pytest.mark.parametrize("is_strict", [True, False])
@pytest.mark.parametrize("how", [by_mouse, by_keys])
def test_ten_long_hansards_pairs_take_few_actions(user_of, how, is_strict):
    """A strict user ends with just the sure links. Another also leaves the possible ones that are there."""
    data = GoldSet("fr")
    lengths = np.maximum(data.corpus.source.tokens.lengths, data.corpus.target.tokens.lengths)
    rights = as_corrections(data.gold(data.reported[lengths[data.reported] >= 30][:10]))
    rights = [Correction(each.pair, each.sure) if is_strict else each for each in rights]
    user = user_of(drain(Project(data.corpus).build(ALIGNMENT)))
    actions, decisions = correct(user, rights, how)
    print(f"{how.__name__}: {actions} actions for {decisions} decisions in {len(rights)} pairs")
    assert how is by_keys or actions <= 3 * decisions
