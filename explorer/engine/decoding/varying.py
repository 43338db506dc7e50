"""Makes whole translations out of one and its mutations."""

from explorer.engine.arrays import Float64, Int64
from explorer.engine.decoding.scoring import COUNT, NEW, START, STOP
from explorer.engine.kernels import kernel


@kernel
def apply_chosen(path: Int64, mutations: Int64, chosen: Int64, out: Int64) -> None:
    """Writes one path for each row of chosen (paths, places), which names the mutation at a place, or -1."""
    for n in range(len(chosen)):
        at, length, inserted = 0, 0, -1
        while at < len(path):
            row = chosen[n, at]
            if row < 0 or inserted == at:
                out[n, length] = path[at]
                at, length = at + 1, length + 1
                continue
            for column in range(NEW, NEW + mutations[row, COUNT]):
                out[n, length] = mutations[row, column]
                length += 1
            if mutations[row, STOP] == at:
                inserted = at
            at = mutations[row, STOP]


@kernel
def choose_together(mutations: Int64, gains: Float64, best: Float64, chosen: Int64) -> None:
    """For each row of gains (paths, mutations), the mutations that gain most together and do not overlap.

    The mutations are sorted by where they start. `best` (places + 1,) is scratch.
    """
    for n in range(len(gains)):
        row = len(mutations) - 1
        best[len(best) - 1] = 0.0
        for at in range(len(best) - 2, -1, -1):
            best[at] = best[at + 1]
            while row >= 0 and mutations[row, START] == at:
                total = gains[n, row] + best[max(mutations[row, STOP], at + 1)]
                if total > best[at]:
                    best[at], chosen[n, at] = total, row
                row -= 1
