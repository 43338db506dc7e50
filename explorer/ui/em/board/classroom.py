"""A classroom is a corpus small enough to be worked through in full, and a setup says how EM runs on it."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.models.em import Iteration, in_turn, leading_to, random_t, uniform_t
from explorer.engine.alignment.models.m_step import IdPair
from explorer.engine.alignment.settings import FIRST_MODEL, TEXTBOOK_WARM_UP, Direction
from explorer.engine.arrays import Float64
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.steps import drain
from explorer.project.alignment.model import EXCLUDED
from explorer.project.em import TypedStart
from explorer.project.lessons.sample import textbook_project
from explorer.project.state import Project
from explorer.ui.pictures.directions import between

MOST_PAIRS, MOST_WORDS, LONGEST_SENTENCE = 10, 16, 8
LIMITS = (
    f"The board takes up to {MOST_PAIRS} pairs, of up to {LONGEST_SENTENCE} words a sentence and "
    f"{MOST_WORDS} different words a language."
)
_ITERATIONS = (10,), (TEXTBOOK_WARM_UP, 5), (2, 1, 7)  # of one, two or three models in turn

Start = Literal["uniform", "random", "typed"]


class BoardLink(NamedTuple):
    pair: int = 0
    i: int = 1  # the given word's position from 1, or 0 for NULL
    j: int = 0  # the produced word's, from 0


@dataclass(frozen=True)
class Classroom:
    """Each field has the given side, and then the produced side."""

    languages: tuple[str, ...]
    words: tuple[tuple[str, ...], ...]  # by id, in the order in which they first appear
    sentences: tuple[tuple[tuple[int, ...], ...], ...]

    @staticmethod
    def of(project: Project) -> "Classroom | None":
        """Gives the pairs that training counts, or None if they are too many or too long."""
        corpus = project.corpus
        if len(corpus) - len(project[EXCLUDED]) > MOST_PAIRS:
            return None
        pairs = np.setdiff1d(np.flatnonzero(corpus.lengths.all(axis=0)), project[EXCLUDED]).tolist()
        if not pairs or corpus.lengths[:, pairs].max() > LONGEST_SENTENCE:
            return None
        words, sentences = [], []
        for side in corpus.sides:
            spelt: dict[str, str] = {}
            for n in pairs:
                for folded, word in zip(side.words.words(n), side.tokens.words(n), strict=True):
                    spelt.setdefault(folded, word)
            words.append(tuple(spelt.values()))
            sentences.append(tuple(tuple(map(list(spelt).index, side.words.words(n))) for n in pairs))
        is_small = max(map(len, words)) <= MOST_WORDS
        return Classroom(corpus_names(corpus), tuple(words), tuple(sentences)) if is_small else None

    @property
    def pairs(self) -> list[IdPair]:
        return [(np.array(g, np.int32), np.array(p, np.int32)) for g, p in zip(*self.sentences, strict=True)]

    def pair(self, number: int) -> tuple[list[str], list[str]]:
        given, produced = ([self.words[side][id_] for id_ in self.sentences[side][number]] for side in (0, 1))
        return given, produced

    def cells(self, null: bool) -> list[BoardLink]:
        return [
            BoardLink(pair, i, j)
            for pair, (given, produced) in enumerate(zip(*self.sentences, strict=True))
            for i in [*range(1, len(given) + 1), *[0] * null]
            for j in range(len(produced))
        ]

    def link_at(self, cell: BoardLink) -> str:
        given, produced = self.pair(cell.pair)
        return between((["NULL", *given][cell.i], produced[cell.j]), "→")

    def ids_at(self, cell: BoardLink) -> tuple[int, int]:
        """Finds the cell's two words in a table of the whole vocabulary."""
        given, produced = (side[cell.pair] for side in self.sentences)
        return given[cell.i - 1] + 1 if cell.i else 0, produced[cell.j]


@dataclass(frozen=True)
class BoardSetup:
    own: Classroom | None = None  # None for a corpus that is too large, which the textbook's stands in for
    direction: Direction = Direction.FORWARD
    kind: str = FIRST_MODEL
    null: bool = False
    start: Start = "uniform"
    seed: int = 0
    typed_starts: tuple[TypedStart, ...] = ()

    @property
    def classroom(self) -> Classroom:
        room, way = self.own or _textbook(), -1 if self.direction else 1
        return Classroom(room.languages[::way], room.words[::way], room.sentences[::way])

    @property
    def schedule(self) -> dict[str, int]:
        """Gives each model's iterations. A full warm-up by two would leave a third nothing to learn."""
        models = leading_to(self.kind)
        return dict(zip(models, _ITERATIONS[len(models) - 1], strict=True))

    @property
    def labels(self) -> list[str]:
        """Names each iteration."""
        return [f"{MODELS[k].title}, {n + 1} of {of}" for k, of in self.schedule.items() for n in range(of)]

    @property
    def typed(self) -> tuple[tuple[float, ...], ...]:
        """Gives the values that were typed for these words, if any were."""
        words = self.classroom.words
        shape = [len(words[1])] * (len(words[0]) + 1)
        return next((s.t for s in self.typed_starts if s.words == words and [*map(len, s.t)] == shape), ())

    @property
    def t(self) -> Float64:
        """EM starts from this: (given words + 1, produced words)."""
        given, produced = map(len, self.classroom.words)
        if self.start == "typed" and self.typed:
            return np.asarray(self.typed / np.sum(self.typed, axis=1, keepdims=True))
        return random_t(given, produced, self.seed) if self.start == "random" else uniform_t(given, produced)


@lru_cache(maxsize=4)
def run_of(setup: BoardSetup) -> list[Iteration]:
    return in_turn(setup.classroom.pairs, setup.t, setup.null, setup.schedule)


@cache
def _textbook() -> Classroom:
    classroom = Classroom.of(drain(textbook_project()))
    assert classroom
    return classroom
