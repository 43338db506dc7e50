"""The refined optimiser is Och's on the compiled error surface, with the switches in `TuningSettings`."""

from dataclasses import replace
from functools import partial

import numpy as np

from explorer.engine.arrays import Bool, Float64
from explorer.engine.steps import Progress, Steps
from explorer.engine.tuning.compiled.envelopes import traced_surface
from explorer.engine.tuning.line_search import SearchRules, best_interval
from explorer.engine.tuning.optimiser import Ascent, Kind, LineSearch, optimise
from explorer.engine.tuning.pool import Pool
from explorer.engine.tuning.refinements.cross_validation import cross_validate
from explorer.engine.tuning.refinements.directions import FeatureSpread, draw_direction
from explorer.engine.tuning.refinements.smoothed_error import smoothed_move
from explorer.engine.tuning.restarts import best_of_restarts, random_start
from explorer.engine.tuning.settings import TuningSettings


def refined_optimise(pool: Pool, weights: Float64, locked: Bool, settings: TuningSettings) -> Steps[Ascent]:
    """Finds the best weights for the pool. With every switch off, each ascent is that of `optimise`."""
    spread = FeatureSpread.of(pool, locked)
    if not len(spread.free):
        return Ascent(tuple(weights.tolist()), pool.at(weights).score, ())

    def fit(part: Pool) -> Steps[Float64]:
        if settings.smoothed_error:
            yield Progress("Searching the lists", 0)
            return smoothed_move(part, weights, spread)
        return (yield from _search_lines(part, weights, spread, settings)).result(locked) - weights

    if settings.cross_validation:
        move, validation = yield from cross_validate(pool, weights, fit)
        return replace(_along(pool, weights, "validated", move, validation.share), validation=validation)
    if settings.smoothed_error:
        return _along(pool, weights, "smoothed", (yield from fit(pool)), 1.0)
    return (yield from _search_lines(pool, weights, spread, settings))


def _search_lines(
    pool: Pool, weights: Float64, spread: FeatureSpread, settings: TuningSettings
) -> Steps[Ascent]:
    random, rules = np.random.default_rng(settings.seed), SearchRules(traced_surface)
    draw = partial(draw_direction, len(weights), spread.free, random)
    if settings.scaled_directions:
        rules, draw = replace(rules, length=spread.length), partial(spread.draw, random)

    def random_directions() -> list[Float64]:
        return [draw() for _ in range(settings.random_directions)]

    def ascend(start: Float64) -> Steps[Ascent]:
        return optimise(pool, start, spread.free.tolist(), rules, random_directions)

    def draw_start() -> Float64:
        return random_start(weights, spread.free, draw(), rules)

    return best_of_restarts(ascend, weights, draw_start, settings.restarts, pool.metric.sign)


def _along(pool: Pool, weights: Float64, kind: Kind, move: Float64, step: float) -> Ascent:
    """Records one given step as an ascent. The line's highest step is mostly luck, and only noted."""
    start, end = pool.at(weights), pool.at(weights + step * move)
    best = best_interval(traced_surface(pool, start, move), pool.metric.sign).score
    search = LineSearch(0, kind, tuple(move.tolist()), best, step, tuple(end.weights.tolist()), end.score)
    return Ascent(tuple(weights.tolist()), start.score, (search,) if move.any() else ())
