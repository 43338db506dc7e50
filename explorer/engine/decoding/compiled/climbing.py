"""Climbs as `greedy.py` does, but remembers the best gain at each place until its surroundings change."""

from explorer.engine.decoding.compiled.layout import INSERT, REPHRASE, ClimbMemory, Offers, ScoringTables
from explorer.engine.decoding.compiled.mutations import propose, reach
from explorer.engine.decoding.compiled.rephrasing import rephrase, window_end
from explorer.engine.decoding.compiled.scoring import gain_of, retrace, scramble
from explorer.engine.decoding.greedy import LEAST_GAIN
from explorer.engine.kernels import int64, kernel
from explorer.engine.language_model.compiled.automaton import Records


@kernel
def _limit(options: Records, path: Records, length: int, kind: int, at: int, spare: int) -> int:
    """Finds where the segments end that this kind of mutation may replace from `at` on; -1 if none."""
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
    """Counts the insertions that are still allowed."""
    spare = (len(offers.ranks) + 1) // 2
    for place in range(length):
        spare -= options[path[place].option].start == options[path[place].option].end
    return spare


@kernel
def _surroundings(options: Records, path: Records, length: int, at: int, stop: int, context: int) -> int:
    """Hashes all that the gain from replacing path[at:stop] depends on."""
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
def _splice(path: Records, length: int, mutations: Records, row: int) -> int:
    """Applies a mutation to a path's options, and returns the new length."""
    start, stop, count = mutations[row].start, mutations[row].stop, mutations[row].added
    growth = count - (stop - start)
    for n in range(length - stop):
        place = length - 1 - n if growth > 0 else stop + n
        path[place + growth].option = path[place].option
    for n in range(count):
        path[start + n].option = mutations[row].new[n]
    return int(length + growth)


@kernel
def climb(
    tables: ScoringTables,
    offers: Offers,
    memory: ClimbMemory,
    path: Records,
    length: int,
    log: Records,
    listed: Records,
    always_rephrases: bool,
) -> tuple[int, int, int]:
    """Changes `path` by as many mutations as `log` has room for, and writes them there.

    Those that it weighs go into `listed`, as far as that has room. Gives the path's length and both counts.
    """
    options, out, steps, weighed, start = tables.options, memory.mutations, int64(0), 0, int64(1)
    while True:
        retrace(tables, path, start, length)
        spare, best_gain = _spare_insertions(options, offers, path, length), 0.0
        for kind in range(REPHRASE + 1 if steps < len(log) else 0):
            if not offers.kinds >> kind & 1 or (kind == REPHRASE and best_gain > 0 and not always_rephrases):
                continue
            for at in range(1, length):
                stop = _limit(options, path, length, kind, at, spare)
                if stop < 0:
                    continue
                # A place is known by its source position, which stays the same while others change.
                inserted = options[path[at].option].start == options[path[at].option].end
                place = 2 * (options[path[at].previous if inserted else path[at].option].start + 1) + inserted
                known = memory.best[place, kind]
                key = _surroundings(options, path, length, at, stop, tables.context)
                if memory.keys[place, kind] != key or len(listed):
                    memory.keys[place, kind], known.gain = key, 0.0
                    if kind == REPHRASE:
                        rows = rephrase(tables, offers, path, at, stop, memory)
                    else:
                        rows = propose(options, offers, path, stop, kind, at, out)
                    for row in range(rows):
                        out[row].gain = gain_of(tables, path, length, out, row)
                        if out[row].gain > known.gain:
                            memory.best[place, kind] = out[row]
                            known.start, known.stop = known.start - at, known.stop - at
                        if weighed < len(listed):
                            listed[weighed] = out[row]
                        weighed += 1
                if known.gain > best_gain + LEAST_GAIN:
                    log[steps], best_gain = known, known.gain
                    log[steps].start, log[steps].stop = known.start + at, known.stop + at
        if best_gain == 0:
            return length, steps, weighed
        length, start = _splice(path, length, log, steps), log[steps].start
        steps += 1
