"""The memory that training will take is estimated before it starts."""

from explorer.engine.alignment.settings import MAX_LENGTH
from explorer.engine.corpus.text import Bitext
from explorer.engine.parallel import CORES

# Each block reads most of the table once, and the table grows with the corpus, so the blocks do too.
_BLOCKS = 64
_FEWEST_CELLS, _MOST_CELLS = 200_000, 8_000_000


def block_size(cells: int) -> int:
    return min(max(cells // _BLOCKS + 1, _FEWEST_CELLS), _MOST_CELLS)


def training_footprint(bitext: Bitext, textbook: bool = False) -> tuple[float, float]:
    """Gives the peak, and what is kept: the last model, the links, and some room that was freed."""
    peak = training_memory(bitext, textbook) * (1.3 if textbook else 1)
    return peak, min(peak, 150e6 + peak / 3)


def training_memory(bitext: Bitext, textbook: bool = False) -> int:
    """Estimates the peak bytes of training on all cores, beyond the corpus; fitted to Hansards."""
    source, target = bitext.source.lengths, bitext.target.lengths
    cells = int((source * target)[(source <= MAX_LENGTH) & (target <= MAX_LENGTH)].sum())
    tokens = len(bitext.source.ids) + len(bitext.target.ids)
    word_pairs = min(cells, 40 * cells**0.68)  # distinct ones, which grow more slowly than the corpus
    table = 100e6 + 36 * word_pairs if textbook else 50e6 + 10 * word_pairs  # whole, or only ever pruned
    return int(table + 14 * tokens + 32 * block_size(cells) * min(CORES, _BLOCKS))
