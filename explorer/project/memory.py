"""Says beforehand that a corpus will not fit in memory, and how much of it would."""

from pathlib import Path

import numpy as np

from explorer.engine.alignment.memory import training_memory
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.text import Bitext
from explorer.engine.errors import InputError
from explorer.formats.text import held_size

_COMFORTABLE = 0.6  # The share of memory that a sample may take; other programs need the rest.
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class TooLarge(InputError):
    def __init__(self, cause: str, pairs: int) -> None:
        self.cause = cause
        self.pairs = max(1, round(pairs, 2 - len(str(pairs))))  # a sample that would fit, to two figures
        offer = f"A sample of {self.pairs:,} pairs would fit (on the command line, --sample {self.pairs})."
        super().__init__(f"{cause} {offer}")


def memory_needed(corpus: Corpus, pairs: int | None = None) -> int:
    """Bytes to hold and align the corpus, or a sample of it."""
    bitext = Bitext(corpus.source.tokens, corpus.target.tokens)
    if pairs is not None:
        bitext = bitext.select(np.arange(pairs) * len(corpus) // pairs)
    # A thousand lines give the size of a line well enough.
    step = len(corpus) // 1000 + 1
    lines = corpus.source.lines[::step] + corpus.target.lines[::step]
    text = held_size(lines) * 2 * len(bitext) // max(1, len(lines))
    return text + 8 * (len(bitext.source.ids) + len(bitext.target.ids)) + training_memory(bitext)


def check_memory(path: Path, corpus: Corpus) -> None:
    needed, available = memory_needed(corpus), machine_memory()
    if needed > available:
        pairs = max(1, len(corpus) // 2)
        while pairs > 1 and memory_needed(corpus, pairs) > available * _COMFORTABLE:
            pairs = pairs * 3 // 4
        raise TooLarge(
            f"{path}: aligning its {len(corpus):,} pairs would take about {needed / 1e9:.1f} GB of memory, "
            f"and this computer has {available / 1e9:.1f} GB.",
            pairs,
        )


def machine_memory() -> int:
    import psutil

    total = int(psutil.virtual_memory().total)
    allowed = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.is_file() else ""
    return min(total, int(allowed)) if allowed.isdigit() else total
