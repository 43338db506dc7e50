import threading

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.arrays import offsets_of, select_rows
from explorer.engine.parallel import in_parallel, over_chunks
from explorer.engine.steps import Progress, as_part, drain


@given(st.integers(0, 50), st.integers(1, 9), st.integers(1, 4))
def test_chunks_cover_the_range_in_order_for_any_number_of_threads(count, size, threads):
    chunks = drain(over_chunks("Counting", range, count, size, threads))
    assert [n for chunk in chunks for n in chunk] == list(range(count))


def test_stopping_early_abandons_the_rest_and_leaves_no_thread():
    seen, threads = [], threading.active_count()
    results = in_parallel(seen.append, range(1000), threads=2)
    next(results)
    results.close()
    assert len(seen) <= 5
    assert threading.active_count() <= threads


def test_a_part_reports_its_share_of_the_whole():
    records = []
    drain(as_part(over_chunks("Part", range, 2, 1), "Whole", 0.5, 1), records.append)
    assert records == [Progress("Whole", 0.75), Progress("Whole", 1)]


@given(st.lists(st.lists(st.integers(0, 9)), min_size=1), st.data())
def test_selected_rows_are_those_of_the_nested_lists(rows, data):
    chosen = data.draw(st.lists(st.integers(0, len(rows) - 1)))
    flat = np.array([n for row in rows for n in row])
    positions, offsets = select_rows(offsets_of([len(row) for row in rows]), chosen)
    selected = [flat[positions[offsets[n] : offsets[n + 1]]].tolist() for n in range(len(chosen))]
    assert selected == [rows[n] for n in chosen]
