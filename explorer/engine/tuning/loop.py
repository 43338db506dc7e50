"""The outer loop decodes, merges the new candidates with the old, optimises on them, and repeats (Och 2003).

Weights that suit the lists may lead the decoder to bad translations that the lists lack. Decoding again puts
those in, and once nothing is new the lists stand for all that the decoder would do.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from explorer.engine.arrays import Bool, Float64
from explorer.engine.steps import Steps, as_part
from explorer.engine.switches import switched_on
from explorer.engine.tuning.metrics import Scorer
from explorer.engine.tuning.nbest import NBestLists
from explorer.engine.tuning.optimiser import Ascent
from explorer.engine.tuning.pool import merge
from explorer.engine.tuning.refinements import refined_optimise
from explorer.engine.tuning.refinements.stopping import has_settled
from explorer.engine.tuning.run import Round, Run
from explorer.engine.tuning.settings import TuningSettings

Decode = Callable[[Float64, int], Steps[NBestLists]]  # weights, and the most candidates for a sentence


@dataclass(frozen=True, eq=False)
class Tuner:
    decode: Decode | None  # None where the lists came from another decoder, and cannot grow
    scorer: Scorer
    settings: TuningSettings
    locked: Bool  # (features,)
    held_out: Callable[[Float64], Steps[float]] | None = None

    def tune(self, run: Run | None, weights: Float64) -> Steps[Run]:
        """Adds rounds until no candidate is new, and yields the run as it grows."""
        if run is None or run.round_with(weights) is None:
            run = yield from self.decode_and_merge(run, weights)
            yield run
        for _ in range(self.settings.rounds):
            before = run.pool
            run = yield from self.next_round(run, weights)
            yield run
            if len(run.pool.texts) == len(before.texts):
                break
            if self.settings.early_stop and has_settled(run):
                break
            weights = run.next_start
        return run

    def next_round(self, run: Run | None, weights: Float64) -> Steps[Run]:
        """Optimises on the lists from these weights, and decodes with the weights that it finds."""
        if run is None or run.round_with(weights) is None:
            run = yield from self.decode_and_merge(run, weights)
        task, seed = f"Round {len(run.rounds)}", self.settings.seed * 1000 + len(run.rounds)
        optimising = refined_optimise(run.pool, weights, self.locked, replace(self.settings, seed=seed))
        ascent = yield from as_part(optimising, f"{task}: searching", 0, 0.2 if self.decode else 1)
        run = replace(run, refinements=tuple(sorted(switched_on(self.settings))))
        if known := run.round_with(found := ascent.result(self.locked)):
            return replace(run, rounds=(*run.rounds, replace(known, ascent=ascent, sizes=run.pool.sizes)))
        return (yield from as_part(self.decode_and_merge(run, found, ascent), f"{task}: decoding", 0.2, 1))

    def decode_and_merge(self, run: Run | None, weights: Float64, ascent: Ascent | None = None) -> Steps[Run]:
        """Adds a round that decodes with these weights, and merges its n-best lists into the pool."""
        held_out = None
        if self.decode is None:
            assert run
            pool, score = run.pool, run.pool.at(weights).score
        else:
            lists = yield from as_part(self.decode(weights, self.settings.candidates), "Decoding", 0, 0.8)
            merging = merge(run.pool if run else None, lists.normalised(), self.scorer)
            pool = yield from as_part(merging, "Scoring candidates", 0.8, 0.9)
            score = self.scorer.corpus_score(lists.firsts)
        if self.held_out:
            held_out = yield from as_part(self.held_out(weights), "Decoding the held-out set", 0.9, 1)
        round_ = Round(ascent, weights, score, held_out, pool.sizes)
        return replace(run, pool=pool, rounds=(*run.rounds, round_)) if run else Run(pool, (round_,))
