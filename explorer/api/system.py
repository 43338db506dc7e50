"""A translation system in one call, which translates, explains, tunes and saves."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, overload

from explorer.api.aligning import AlignedPairs
from explorer.api.arguments import (
    FileName,
    Languages,
    RightLinks,
    Sentences,
    check_choice,
    corpus_of,
    corrections_of,
    listed,
    log,
    path_of,
    run,
)
from explorer.engine.decoding.story import Story, sentences_of, tell
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import winning_pairs
from explorer.project.alignment.encoder import fetch_encoder
from explorer.project.alignment.links import LINKS
from explorer.project.alignment.model import CORRECTIONS, LINKED_TERMS
from explorer.project.alignment.teaching import TAUGHT_ALIGNMENT, with_encoder
from explorer.project.dictionaries import DICTIONARIES, load_all
from explorer.project.file import open_project, save_project
from explorer.project.state import Project, Stage
from explorer.project.translation import SYSTEM, SYSTEMS, TRANSLATOR, decoder_of, weights_of
from explorer.project.tuning import DEVELOPMENT, METRIC, MORE_REFERENCES, TUNING, tune_project
from explorer.project.tuning.sets import references_for


class TranslationSystem:
    """A project that builds what each call needs. `project` is the way into the rest of the engine."""

    def __init__(self, project: Project, path: Path | None = None) -> None:
        self.project, self.path = project, path

    def __repr__(self) -> str:
        return f"<{SYSTEMS[self.project[SYSTEM]].title}, from {len(self.project.corpus):,} pairs>"

    @property
    def pairs(self) -> AlignedPairs:
        """The training pairs with their links, corrections included."""
        project = self._with(LINKS)
        return AlignedPairs(project.corpus, project[TAUGHT_ALIGNMENT], project[LINKS].links)

    @property
    def weights(self) -> dict[str, float]:
        return weights_of(self._with(TRANSLATOR))

    @property
    def tuning_gain(self) -> float | None:
        """What the last tuning gained on sentences that it did not fit; None if that was not measured."""
        tuning = self.project.get(TUNING)
        found = tuning.validation(self.project) if tuning else None
        return (found.gain if found.share else 0.0) if found else None

    @overload
    def translate(self, text: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Iterable[str]) -> list[str]: ...
    def translate(self, text: str | Iterable[str]) -> str | list[str]:
        """One line for a line, and a list for a list."""
        if isinstance(text, str):
            return self.translate([text])[0]
        decoder = decoder_of(self._with(TRANSLATOR))
        return run(decoder.translate([_line(line) for line in listed("text", text, "lines")]))

    def explain(self, text: str, sentence: int = 0) -> Story:
        """The gloss, and each mutation with what it gained. Each sentence of a paragraph has a story."""
        decoder = decoder_of(self._with(TRANSLATOR))
        sentences = sentences_of(decoder, _line(text))
        if sentence not in range(len(sentences)):
            raise InputError(f"sentence is {sentence!r}, and must be from 0 to {len(sentences) - 1}.")
        return tell(decoder, sentences[sentence])

    def tune(
        self,
        source: Sentences,
        target: Sentences | None = None,
        *,
        metric: str | None = None,
        seed: int | None = None,
    ) -> "TranslationSystem":
        """Runs MERT on a development set, and keeps the weights as far as they hold. Returns this system."""
        project = self._with(TRANSLATOR)
        if metric is not None:
            metrics = {each.value.lower(): each for each in type(project[METRIC])}
            check_choice("metric", str(metric).lower(), metrics)
            project = project.with_input(METRIC, metrics[metric.lower()])
        if seed is not None and not (isinstance(seed, int) and seed >= 0):
            raise InputError(f"seed is {seed!r}, and must be a whole number from 0.")
        development = corpus_of(source, target, None, None, like=project.corpus)
        references = references_for(development, project[DEVELOPMENT], project[MORE_REFERENCES])
        if len(references) < len(project[MORE_REFERENCES]):
            log.warning("The project's further references were for other sentences, and are dropped.")
        project = project.with_input(DEVELOPMENT, development).with_input(MORE_REFERENCES, references)
        self.project = project = run(tune_project(project, seed))
        log.info(project[TUNING].verdict(project))
        return self

    def save(self, path: FileName | None = None) -> None:
        """Writes a project that the window and the commands open; by default, to its own file."""
        if (target := self.path if path is None else path_of(path)) is None:
            raise InputError("This system has no file yet. Give save a name, such as 'en-fr.alignment'.")
        run(save_project(self.project, target))
        self.path = target

    def _with(self, stage: Stage[Any]) -> Project:
        self.project = run(self.project.build(stage))
        return self.project


def train(
    source: Sentences,
    target: Sentences | None = None,
    *,
    languages: Languages | None = None,
    tokenized: bool | None = None,
    system: str = "phrases",
    dictionaries: Iterable[FileName] = (),
    corrections: RightLinks | None = None,
    encoder: bool | str = False,
    glossaries: Iterable[FileName] = (),
) -> TranslationSystem:
    """Builds a system. Each side is a list of lines, a list of lists of tokens, or a Path."""
    check_choice("system", system, [name for name in SYSTEMS if name != "moses"])
    general = [path_of(name) for name in listed("dictionaries", dictionaries, "file names")]
    own = [path_of(name) for name in listed("glossaries", glossaries, "file names")]
    corpus = corpus_of(source, target, languages, tokenized)
    loaded = tuple(run(load_all(general, own, corpus)))
    project = Project(corpus).with_input(SYSTEM, system).with_input(DICTIONARIES, loaded)
    project = project.with_input(LINKED_TERMS, winning_pairs(loaded))
    project = project.with_input(CORRECTIONS, corrections_of(corrections, corpus))
    if reader := run(fetch_encoder(encoder)):
        project = with_encoder(project, reader.name)
    return TranslationSystem(run(project.build(TRANSLATOR)))


def open(path: FileName) -> TranslationSystem:
    """Opens a project that the window, a command or `save` wrote."""
    return TranslationSystem(run(open_project(path_of(path))), path_of(path))


def _line(line: object) -> str:
    if not isinstance(line, str):
        raise InputError(f"A sentence must be a string, not a {type(line).__name__}.")
    return line.rstrip("\r\n")
