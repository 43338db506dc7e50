"""Scores paths one option at a time, so that a mutation's gain needs only the options near it."""

from explorer.engine.arrays import Float32, Float64, Int64
from explorer.engine.decoding.compiled.layout import CLASS_BITS, START_STATE, ScoringTables
from explorer.engine.decoding.features import APART, BY_CLASS, FIXED, FLUENCY, JUMPS, TO_NEXT, TO_PREVIOUS
from explorer.engine.decoding.lattice import CLOSING
from explorer.engine.decoding.refinements.reordering import DISCONTINUOUS, MONOTONE, SWAPPED
from explorer.engine.kernels import int64, kernel
from explorer.engine.language_model.compiled.automaton import Records, read_words

_MULTIPLIER = 0x2545F4914F6CDD1D


@kernel
def scramble(key: int) -> int:
    mixed = key * _MULTIPLIER
    return mixed ^ (mixed >> 32)


@kernel
def _read(tables: ScoringTables, state: int, option: int) -> tuple[float, float, int]:
    """Gives ln p(an option's words | state), their classes' gains, and the state after them."""
    first, last = tables.options[option].first, tables.options[option].last
    gains, older, newer = 0.0, state >> 8 & 255, state & 255
    for n in range(first, last):
        gains += tables.class_gains[older, newer, tables.classes[n]]
        older, newer = newer, int64(tables.classes[n])
    log_probability, state = read_words(tables.automaton, tables.words, first, last, state >> CLASS_BITS)
    return log_probability, gains, state << CLASS_BITS | older << 8 | newer


@kernel
def fluency(tables: ScoringTables, state: int, option: int) -> tuple[float, int]:
    """Gives the weighted sum of what `_read` finds, and the next state."""
    entry = tables.recalled[scramble((state << 20) + option) & (len(tables.recalled) - 1)]
    if entry.option != option or entry.before != state:
        log_probability, gains, entry.state = _read(tables, state, option)
        entry.option, entry.before = option, state
        entry.fluency = tables.fluency_weight * log_probability + tables.class_weight * gains
    return entry.fluency, entry.state


@kernel
def _orientation(options: Records, previous: int, option: int) -> tuple[int, int]:
    """Says how an option's source lies to the previous one's, and how far the jump between them is."""
    jump = abs(options[option].start - options[previous].end)
    if jump == 0:
        return MONOTONE, jump
    return (SWAPPED if options[option].end == options[previous].start else DISCONTINUOUS), jump


@kernel
def placement(
    options: Records, orientations: Float64, jump_weight: float, previous: int, option: int
) -> tuple[float, int]:
    """Gives what an option adds apart from fluency, and the last option with a source after it."""
    score = options[option].score
    if options[option].start == options[option].end:
        return score, previous
    kind, jump = _orientation(options, previous, option)
    score += options[option].apart if jump else 0.0
    to_previous, to_next = orientations[option, kind], orientations[previous, TO_NEXT - TO_PREVIOUS + kind]
    return score + to_previous + to_next - jump_weight * jump, option


@kernel
def extend(tables: ScoringTables, state: int, previous: int, option: int) -> tuple[float, int, int]:
    """Gives what an option adds to the score, and the state and last option with a source after it."""
    fluent, state = fluency(tables, state, option)
    score, previous = placement(tables.options, tables.orientations, tables.jump_weight, previous, option)
    return score + fluent, state, previous


@kernel
def retrace(tables: ScoringTables, path: Records, start: int, length: int) -> None:
    """Brings the places after `start` up to date. The one past the end holds the whole score."""
    for n in range(start, length):
        here, following = path[n], path[n + 1]
        score, following.state, following.previous = extend(tables, here.state, here.previous, here.option)
        following.total = here.total + score


@kernel
def gain_of(tables: ScoringTables, path: Records, length: int, mutations: Records, row: int) -> float:
    """Rescores the new options, and those after them only until their context is as it was."""
    origin, at = path[mutations[row].start], mutations[row].stop
    state, previous, total = origin.state, origin.previous, origin.total
    n, added = 0, mutations[row].added
    while True:
        if n < added:
            option = mutations[row].new[n]
            n += 1
        elif at < length and (state != path[at].state or previous != path[at].previous):
            option = path[at].option
            at += 1
        else:
            return float(total - path[at].total)
        score, state, previous = extend(tables, state, previous, option)
        total += score


@kernel
def measure(tables: ScoringTables, features: Float32, paths: Int64, out: Float64) -> None:
    """Adds the features of paths (paths, places), each read up to its CLOSING, to out (paths, columns)."""
    for n in range(len(paths)):
        state, previous = int64(START_STATE), paths[n, 0]
        for place in range(1, paths.shape[1]):
            option = paths[n, place]
            log_probability, gains, state = _read(tables, state, option)
            out[n, FLUENCY] += log_probability
            out[n, BY_CLASS] += gains
            if tables.options[option].start != tables.options[option].end:
                kind, jump = _orientation(tables.options, previous, option)
                out[n, JUMPS] -= jump
                out[n, APART] += features[option, APART] if jump else 0.0
                out[n, TO_PREVIOUS + kind] += features[option, TO_PREVIOUS + kind]
                out[n, TO_NEXT + kind] += features[previous, TO_NEXT + kind]
                previous = option
            if option == CLOSING:
                break
            for column in range(FIXED, out.shape[1]):
                out[n, column] += features[option, column]
