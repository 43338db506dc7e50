"""Hill climbing: apply the mutation that gains most, until none gains."""

from typing import NamedTuple

from explorer.engine.arrays import Float64, Int64
from explorer.engine.decoding.proposals import INSERT, REPHRASE, Offers, propose, reach
from explorer.engine.decoding.rephrasing import rephrase, window_end
from explorer.engine.decoding.scoring import COUNT, NEW, START, STOP, Scorer, gain_of, plain, retrace
from explorer.engine.kernels import kernel
from explorer.engine.language_model.automaton import Records, scramble

LEAST_GAIN = 1e-9  # More than rounding errors, for weights whose sizes sum to 1.


class Scratch(NamedTuple):
    mutations: Int64  # (rows, NEW + WINDOW) those of one kind at one place
    gains: Float64  # (rows,)
    remembered: Records  # RECALLED (2 * (units + 2), kinds): the best gain at a place, and its surroundings
    units: Int64
    future: Float64
    beams: Records


@kernel
def _limit(options: Records, path: Records, length: int, kind: int, at: int, spare: int) -> int:
    """Where the segments end that this kind of mutation may replace from `at` on. -1 if it has none here."""
    if kind == REPHRASE:
        stop = window_end(options, path, length, at)
        inside_another = at > 1 and window_end(options, path, length, at - 1) == stop
        return -1 if inside_another or stop == at else stop
    if kind == INSERT:
        return at if spare > 0 else -1
    stop = at
    while stop < min(at + reach(kind), length - 1) and not options[path[stop].option].locked:
        stop += 1
    return stop if stop > at else -1


@kernel
def _spare_insertions(options: Records, offers: Offers, path: Records, length: int) -> int:
    """One insertion is allowed for every two source words, so the search ends under any weights."""
    spare = (len(offers.bounds) + 1) // 2
    for place in range(length):
        spare -= options[path[place].option].start == options[path[place].option].end
    return spare


@kernel
def _score_mutations(
    scorer: Scorer,
    offers: Offers,
    scratch: Scratch,
    path: Records,
    length: int,
    kind: int,
    at: int,
    stop: int,
    kinds: int,
) -> int:
    out = scratch.mutations
    if kind == REPHRASE:
        rows = rephrase(
            scorer, offers, path, at, stop, kinds, scratch.units, scratch.future, scratch.beams, out
        )
    else:
        rows = propose(scorer.options, offers, path, stop, kind, at, kinds, out)
    for row in range(rows):
        scratch.gains[row] = gain_of(scorer, path, length, out, row)
    return rows


@kernel
def _surroundings(options: Records, path: Records, length: int, at: int, stop: int, context: int) -> int:
    """A hash of all that the gain from replacing path[at:stop] depends on."""
    key = scramble(scramble(path[at].state) + path[at].previous) + stop - at
    words, sourced = 0, False
    while at < length and (words < context or not sourced):
        key = scramble(key + path[at].option)
        if at >= stop:
            option = options[path[at].option]
            words, sourced = words + option.last - option.first, sourced or option.end > option.start
        at += 1
    return key | 1


@kernel
def splice(path: Records, length: int, mutations: Int64, row: int) -> int:
    """Applies a mutation to a path's options, and returns the new length."""
    start, stop, count = mutations[row, START], mutations[row, STOP], mutations[row, COUNT]
    growth = count - (stop - start)
    for n in range(length - stop):
        place = length - 1 - n if growth > 0 else stop + n
        path[place + growth].option = path[place].option
    for n in range(count):
        path[start + n].option = mutations[row, NEW + n]
    return int(length + growth)


@kernel
def climb(
    scorer: Scorer,
    offers: Offers,
    scratch: Scratch,
    path: Records,
    length: int,
    kinds: int,
    context: int,
    log: Int64,
) -> tuple[int, int]:
    """Changes `path`, and writes the mutations to `log`. Returns the path's length and their number."""
    options, steps, start = scorer.options, plain(0), plain(1)
    while True:
        retrace(scorer, path, start, length)
        spare = _spare_insertions(options, offers, path, length)
        best_gain, best_kind, best_at, best_row = 0.0, plain(-1), plain(0), 0
        for kind in range(REPHRASE + 1):
            if not kinds >> kind & 1 or (kind == REPHRASE and best_kind >= 0):
                continue
            for at in range(1, length):
                stop = _limit(options, path, length, kind, at, spare)
                if stop < 0:
                    continue
                # A place is known by its source position, which stays the same while others change.
                inserted = options[path[at].option].start == options[path[at].option].end
                anchor = options[path[at].previous if inserted else path[at].option].start + 1
                memory = scratch.remembered[2 * anchor + inserted, kind]
                key = _surroundings(options, path, length, at, stop, context)
                if memory.key != key:
                    memory.key, memory.value = key, 0.0
                    for row in range(
                        _score_mutations(scorer, offers, scratch, path, length, kind, at, stop, kinds)
                    ):
                        if scratch.gains[row] > memory.value:
                            memory.value, memory.state = scratch.gains[row], row
                if memory.value > best_gain + LEAST_GAIN:
                    best_gain, best_kind, best_at, best_row = memory.value, kind, at, memory.state
        if best_kind < 0 or steps == len(log):
            return length, steps
        stop = _limit(options, path, length, best_kind, best_at, spare)
        _score_mutations(scorer, offers, scratch, path, length, best_kind, best_at, stop, kinds)
        for column in range(log.shape[1]):
            log[steps, column] = scratch.mutations[best_row, column]
        length, start = splice(path, length, log, steps), log[steps, START]
        steps += 1


@kernel
def list_neighbours(
    scorer: Scorer,
    offers: Offers,
    scratch: Scratch,
    path: Records,
    length: int,
    kinds: int,
    out: Int64,
    gains: Float64,
) -> int:
    """Writes every mutation of a path and its gain, as far as there is room, and counts them all."""
    retrace(scorer, path, plain(1), length)
    spare, count = _spare_insertions(scorer.options, offers, path, length), 0
    for kind in range(REPHRASE + 1):
        for at in range(1, length if kinds >> kind & 1 else 0):
            stop = _limit(scorer.options, path, length, kind, at, spare)
            if stop < 0:
                continue
            for row in range(_score_mutations(scorer, offers, scratch, path, length, kind, at, stop, kinds)):
                if count < len(out):
                    gains[count] = scratch.gains[row]
                    for column in range(out.shape[1]):
                        out[count, column] = scratch.mutations[row, column]
                count += 1
    return count
