"""A project's weights are tuned on its development set, and the run is kept."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from explorer.engine.arrays import Bool, Float64
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.features import Feature
from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.engine.tuning.loop import Decode, Tuner
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.nbest import NBestLists
from explorer.engine.tuning.optimiser import Validation
from explorer.engine.tuning.refinements.stopping import best_round
from explorer.engine.tuning.rescoring import rescore
from explorer.engine.tuning.run import Round, Run
from explorer.engine.tuning.settings import CAUTIOUS, THOROUGH, TuningSettings
from explorer.project.state import Input, Project, Stage, Status
from explorer.project.translation import SYSTEM, TRANSLATOR, WEIGHTS, decoder_of, weights_of
from explorer.project.tuning.sets import UsablePairs, held_out_pairs, usable_pairs

ANOTHER_DECODER = "imported"  # the system that imported lists come from

DEVELOPMENT: Input[Corpus | None] = Input("development", Corpus | None, None)
MORE_REFERENCES: Input[tuple[list[str], ...]] = Input("more_references", tuple[list[str], ...], ())
HELD_OUT: Input[Corpus | None] = Input("held_out", Corpus | None, None)
METRIC: Input[Metric] = Input("tuning_metric", Metric, Metric.BLEU)
TUNING_SETTINGS: Input[TuningSettings] = Input("tuning_settings", TuningSettings, CAUTIOUS)
IMPORTED_SETTINGS: Input[TuningSettings] = Input("imported_settings", TuningSettings, THOROUGH)
LOCKED: Input[tuple[str, ...]] = Input("locked_weights", tuple[str, ...], ())
_WeightSets = dict[str, dict[str, dict[str, float]]]  # by system, by the set's name, then by feature
WEIGHT_SETS: Input[_WeightSets] = Input("weight_sets", _WeightSets, {})


@dataclass(frozen=True, eq=False)
class Tuning:
    """A run, with all that it takes to show it. Its candidates stay valid whatever the weights become."""

    system: str
    features: tuple[Feature, ...]
    sources: list[str]  # of the pairs that take part; empty for imported lists
    scorer: Scorer
    run: Run
    other: Run | None = None  # ours if `run` is Och's, and his if it is ours

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def has_decoder(self) -> bool:
        return self.system != ANOTHER_DECODER

    @property
    def runs(self) -> list[Run]:
        return [self.run, self.other] if self.other else [self.run]

    def has_rounds(self) -> bool:
        return len(self.run.rounds) > 1 or self.other is not None

    def by(self, is_plain: bool) -> "Tuning":
        """Gives the same with Och's run, or with ours, in front. Both begin with the same round."""
        if self.run.is_tuned:
            return self._turned if bool(self.run.refinements) == is_plain else self
        return self._turned if self.other and bool(self.other.refinements) != is_plain else self

    @cached_property
    def _turned(self) -> "Tuning":
        return replace(self, run=self.other or self.run.beginning(), other=self.run)

    @property
    def settings(self) -> Input[TuningSettings]:
        return TUNING_SETTINGS if self.has_decoder else IMPORTED_SETTINGS

    def vector(self, weights: dict[str, float]) -> Float64:
        return np.array([weights.get(feature.name, feature.weight) for feature in self.features], np.float64)

    def named(self, vector: Float64) -> dict[str, float]:
        return dict(zip(self.names, vector.tolist(), strict=True))

    def weights(self, project: Project) -> Float64:
        return self.vector(project[WEIGHTS].get(self.system, {}))

    def weights_with(self, project: Project, vector: Float64) -> dict[str, dict[str, float]]:
        """The new value for WEIGHTS."""
        return {**project[WEIGHTS], self.system: self.named(vector)}

    def locked(self, project: Project) -> Bool:
        return np.isin(self.names, project[LOCKED])

    def kept(self, project: Project) -> Round:
        """Gives the round whose weights tuning leaves the project with."""
        is_chosen = "best_round" in self.run.refinements
        return best_round(self.run, self.locked(project)) if is_chosen else self.run.rounds[-1]

    def validation(self, project: Project) -> Validation | None:
        """Gives what cross-validation found for the weights that are kept, or why none was."""
        kept = self.kept(project)
        ascents = (each.ascent for each in self.run.rounds if np.array_equal(each.weights, kept.weights))
        return next((ascent.validation for ascent in ascents if ascent), None)

    def verdict(self, project: Project) -> str:
        """Says what tuning has brought, in the same words for the window, the command and the API."""
        kept, found, metric = self.kept(project), self.validation(project), self.run.pool.metric.value
        unseen = "on sentences that the weights were not fitted to"
        gain = f"{found.gain:+.2f} ± {found.error:.2f} {metric}" if found else ""
        if found and not found.share:
            return f"The weights stay: there is no clear gain {unseen} ({gain})."
        if not kept.ascent:
            return f"The weights stay: no round did better than their {metric} {kept.score:.2f}."
        said = f"Kept the weights of round {self.run.rounds.index(kept)}: {metric} {kept.score:.2f}."
        return f"{said} The gain {unseen} is {gain}." if found else said


def decoding(project: Project, sources: list[str]) -> Steps[Decode]:
    """Looks the sentences up once, and gives a function that decodes them with any weights."""
    translator, seed = project[TRANSLATOR], project[TUNING_SETTINGS].seed
    off = decoder_of(project).off
    # As in translating, a line of several sentences is decoded sentence by sentence.
    spans = list(map(translator.sentences, sources))
    sentences = [line[slice(*span)] for line, own in zip(sources, spans, strict=True) for span in own]
    lattices = yield from Decoder(translator, off=off).lattices(sentences)

    def join(line: int, texts: list[str]) -> str:
        return translator.joined(sources[line], spans[line], texts)

    def decode(weights: Float64, size: int) -> Steps[NBestLists]:
        decoder = Decoder(translator, dict(zip(translator.names, weights.tolist(), strict=True)), off)
        lists = yield from decoder.nbest_lists(lattices, size, seed)
        return lists.joined(list(map(len, spans)), join, size)

    return decode


def usable_sets(project: Project) -> tuple[UsablePairs, UsablePairs | None]:
    """The development and held-out pairs that take part. Every way of tuning a system passes through here."""
    development, held_out = project[DEVELOPMENT], project[HELD_OUT]
    if development is None:
        raise InputError("Tuning needs a development set: sentences with their reference translations.")
    tuned_on = usable_pairs(project, development, project[MORE_REFERENCES])
    return tuned_on, None if held_out is None else held_out_pairs(project, held_out, development)


def _score(decode: Decode, scorer: Scorer, weights: Float64) -> Steps[float]:
    return scorer.corpus_score((yield from decode(weights, 1)).firsts)


def _tuner(project: Project) -> Steps[tuple[Tuner, UsablePairs]]:
    """Yields a `Remark` for each reason why some pairs take no part."""
    (development, held_out), metric, score_held_out = usable_sets(project), project[METRIC], None
    yield from development.left_out + (held_out.left_out if held_out else ())
    if held_out and held_out.rows:
        decode = yield from decoding(project, held_out.sources)
        score_held_out = partial(_score, decode, held_out.scorer(metric))
    decode = yield from decoding(project, development.sources)
    scorer, locked = development.scorer(metric), np.isin(project[TRANSLATOR].names, project[LOCKED])
    return Tuner(decode, scorer, project[TUNING_SETTINGS], locked, score_held_out), development


def _weights(project: Project) -> Float64:
    weights = weights_of(project)
    return np.array([weights[name] for name in project[TRANSLATOR].names], np.float64)


def _earlier_runs(project: Project, tuner: Tuner, pairs: UsablePairs) -> Steps[list[Run]]:
    """Gives the project's runs on these pairs, if their candidates hold and only their scores may not."""
    earlier = project.products.get(TUNING)
    if not earlier or earlier.product.names != list(project[TRANSLATOR].names):
        return []
    tuning: Tuning = earlier.product
    runs, rows = tuning.runs, {source: row for row, source in enumerate(tuning.sources)}
    if not rows.keys() >= set(pairs.sources):
        return []
    if tuning.sources != pairs.sources:
        runs = [run.select([rows[source] for source in pairs.sources]) for run in runs]
    if earlier.basis is not None:
        return runs if project.basis(TRANSLATOR).items() <= earlier.basis.items() else []
    # It was saved while out of date, and does not say why. The same system gives the same first candidates.
    assert tuner.decode
    firsts, pool = (yield from tuner.decode(runs[0].rounds[0].weights, 1)), runs[0].pool
    return runs if np.allclose(firsts.features.T, pool.features[:, pool.offsets[:-1]], atol=1e-3) else []


def _build(project: Project) -> Steps[Tuning]:
    tuner, pairs = yield from _tuner(project)
    runs = yield from rescore((yield from _earlier_runs(project, tuner, pairs)), tuner)
    runs = runs or [(yield from tuner.decode_and_merge(None, _weights(project)))]
    return Tuning(project[SYSTEM], project[TRANSLATOR].features, pairs.sources, tuner.scorer, *runs)


_NEEDS = (TRANSLATOR, SYSTEM, DEVELOPMENT, MORE_REFERENCES, HELD_OUT, METRIC)
TUNING: Stage[Tuning] = Stage(
    "tuning", Tuning, "n-best lists", lambda project: _NEEDS, _build, is_work=Tuning.has_rounds
)


def resume(project: Project, tuning: Tuning) -> Steps[tuple[Tuner, Tuning]]:
    """Gets ready to carry on a run. A translator that has to be built first is yielded as `Built`."""
    if not tuning.has_decoder:
        return Tuner(None, tuning.scorer, project[IMPORTED_SETTINGS], tuning.locked(project)), tuning
    project = yield from project.build(TRANSLATOR)
    tuner, pairs = yield from _tuner(project)
    # A stored run may hold pairs that must be left out, or lack features that a rebuilt table has.
    holds = tuning.sources == pairs.sources and tuning.names == list(project[TRANSLATOR].names)
    return tuner, tuning if holds else (yield from _build(project)).by(tuner.settings.is_plain)


def score_of_method(project: Project, tuning: Tuning, settings: TuningSettings) -> Steps[float]:
    """Tunes afresh from a run's first weights. Gives the held-out score or, without one, the tuned set's."""
    project = project.with_input(tuning.settings, settings)
    tuner, tuning = yield from resume(project, tuning)
    first = tuning.run.rounds[0]
    start = None if tuning.has_decoder else tuning.run.beginning()
    run = yield from replace(tuner, held_out=None).tune(start, first.weights)
    kept = replace(tuning, run=run).kept(project)
    return (yield from tuner.held_out(kept.weights)) if tuner.held_out else kept.score


def tune_project(project: Project, seed: int | None = None) -> Steps[Project]:
    """Makes a new run from the project's weights, and takes those that it keeps. The other method's stays."""
    project = yield from project.build(TRANSLATOR)
    if seed is not None:
        project = project.with_input(TUNING_SETTINGS, replace(project[TUNING_SETTINGS], seed=seed))
    tuner, pairs = yield from _tuner(project)
    run = yield from tuner.tune(None, _weights(project))
    tuning = Tuning(project[SYSTEM], project[TRANSLATOR].features, pairs.sources, tuner.scorer, run)
    if project.status(TUNING) is Status.READY and project[TUNING].sources == pairs.sources:
        tuning = replace(tuning, other=project[TUNING].by(tuner.settings.is_plain).other)
    project = project.with_input(WEIGHTS, tuning.weights_with(project, tuning.kept(project).weights))
    return project.with_built(project.built(TUNING, tuning))
