"""Word alignment in one call, or by an aligner that can be kept, with pairs that draw themselves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, get_args, overload

from explorer.api.arguments import (
    FileName,
    Languages,
    RightLinks,
    Sentences,
    check_choice,
    corpus_of,
    corrections_of,
    listed,
    path_of,
    run,
)
from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.alignment.links.symmetrize import LinkKind
from explorer.engine.alignment.settings import (
    DEFAULT_THRESHOLD,
    MAX_ITERATIONS,
    MIN_THRESHOLD,
    AlignmentSettings,
    Kind,
)
from explorer.engine.arrays import Float32
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.tokenizer import Span
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import winning_pairs
from explorer.engine.transfer.spans import LinkedWords, overruled
from explorer.formats.svg_figure import figure_lines
from explorer.project import aligner
from explorer.project.alignment.encoder import fetch_encoder
from explorer.project.dictionaries import load_glossary


@dataclass(frozen=True, eq=False)
class AlignedPair:
    source: list[str]  # tokens
    target: list[str]
    links: list[Cell]  # (source token, target token)
    score: float  # from 0 to 1; low where the sentences do not translate each other
    _pairs: "AlignedPairs" = field(repr=False)
    _row: int = field(repr=False)

    @property
    def source_spans(self) -> list[Span]:
        return self._pairs.corpus.source.spans(self._row)

    @property
    def target_spans(self) -> list[Span]:
        return self._pairs.corpus.target.spans(self._row)

    @cached_property
    def probabilities(self) -> Float32:
        """(source tokens, target tokens): how likely each link is, or 0 if that is under 0.05."""
        return self._pairs.alignment.matrix(self._row, (len(self.source), len(self.target)))

    def transfer(self, start: int, end: int) -> tuple[int, int] | None:
        """Carries a slice of the source's tokens over to the target, as `transfer` carries a label."""
        if not 0 <= start <= end <= len(self.source):
            raise InputError(f"{start} to {end} is not a span of the source's {len(self.source)} tokens.")
        words = LinkedWords(self.source, self.target, overruled(self.probabilities, self.links))
        (found,) = words.landings([range(start, end)])
        return (found.start, found.stop) if found else None

    def _repr_svg_(self) -> str:
        return "\n".join(figure_lines(self.source, self.target, self.links, self.probabilities))


@dataclass(frozen=True, eq=False, repr=False)
class AlignedPairs(Sequence[AlignedPair]):
    """A corpus's pairs, each made only when it is asked for."""

    corpus: Corpus
    alignment: Alignment
    links: Links
    trained: aligner.Aligner | None = None

    def __len__(self) -> int:
        return len(self.corpus)

    @overload
    def __getitem__(self, index: int) -> AlignedPair: ...
    @overload
    def __getitem__(self, index: slice) -> list[AlignedPair]: ...
    def __getitem__(self, index: int | slice) -> AlignedPair | list[AlignedPair]:
        if isinstance(row := range(len(self))[index], range):
            return [self[each] for each in row]
        source, target = (side.tokens.words(row) for side in self.corpus.sides)
        return AlignedPair(source, target, self.links[row], float(self.alignment.scores[row]), self, row)

    def __repr__(self) -> str:
        return f"<{len(self):,} aligned pairs>"


class Aligner:
    """Aligns new text with a trained model. `train` or `load` makes one."""

    def __init__(self, trained: aligner.Aligner, pairs: AlignedPairs | None = None) -> None:
        self.trained = trained
        self.pairs = pairs  # those that it has just been trained on

    def __repr__(self) -> str:
        return "<aligner, of {:,} and {:,} words>".format(*map(len, self.trained.model.vocabularies))

    @staticmethod
    def train(source: Sentences, target: Sentences | None = None, **options: Any) -> "Aligner":
        """Learns which words translate which. It takes what `explorer.align` takes."""
        pairs = align(source, target, **options)
        assert pairs.trained
        return Aligner(pairs.trained, pairs)

    @staticmethod
    def load(path: FileName) -> "Aligner":
        """Reads a model that `save` or `align --save` wrote, or takes a project's."""
        return Aligner(run(aligner.Aligner.load(path_of(path))))

    def save(self, path: FileName) -> None:
        run(self.trained.save(path_of(path)))

    def align(
        self,
        source: Sentences,
        target: Sentences | None = None,
        *,
        tokenized: bool | None = None,
        links: LinkKind = "posterior",
        threshold: float = DEFAULT_THRESHOLD,
    ) -> AlignedPairs:
        """Aligns text without training. By default, lines are tokenised as the training text was."""
        _check_rule(links, threshold)
        return _pairs(self._aligned(source, target, tokenized, None), links, threshold)

    def teach(
        self,
        source: Sentences,
        target: Sentences | None = None,
        *,
        corrections: RightLinks,
        tokenized: bool | None = None,
    ) -> "Aligner":
        """Gives an aligner that has also learnt from the right links of some of these pairs, by index."""
        return Aligner(self._aligned(source, target, tokenized, corrections).aligner)

    def _aligned(
        self, source: Sentences, target: Sentences | None, tokenized: bool | None, right: RightLinks | None
    ) -> aligner.AlignedCorpus:
        own = self.trained.tokenizers
        if tokenized is None:
            tokenized = all(each.tokenized for each in own)
        corpus = corpus_of(source, target, (own[0].language, own[1].language), tokenized)
        return run(self.trained.align(corpus, aligner.Guidance(corrections_of(right, corpus))))


def align(
    source: Sentences,
    target: Sentences | None = None,
    *,
    languages: Languages | None = None,
    tokenized: bool | None = None,
    model: Kind = "hmm",
    iterations: int | None = None,
    links: LinkKind = "posterior",
    threshold: float = DEFAULT_THRESHOLD,
    corrections: RightLinks | None = None,
    encoder: bool | str = False,
    glossaries: Iterable[FileName] = (),
) -> AlignedPairs:
    """Learns which words translate which. Each side is a list of lines, a list of lists of tokens, or a Path.

    `model` is our accurate HMM, or the textbook's "ibm1" or "ibm2". A higher `threshold` is more precise.
    `corrections` gives some pairs, by index, their right links. `encoder` is True, or a name or a folder.
    The terms in `glossaries` are linked to their translations.
    """
    check_choice("model", model, get_args(Kind))
    _check_rule(links, threshold)
    settings = AlignmentSettings.usual(model)
    if iterations is not None:
        if iterations not in range(1, MAX_ITERATIONS + 1):
            raise InputError(f"iterations is {iterations!r}, and must be from 1 to {MAX_ITERATIONS}.")
        settings = replace(settings, iterations=int(iterations))
    files = [path_of(name) for name in listed("glossaries", glossaries, "file names")]
    corpus = corpus_of(source, target, languages, tokenized)
    terms = winning_pairs([run(load_glossary(file, corpus)) for file in files])
    guidance = aligner.Guidance(corrections_of(corrections, corpus), terms, run(fetch_encoder(encoder)))
    return _pairs(run(aligner.Aligner.train(corpus, settings, guidance)), links, threshold)


def _check_rule(links: LinkKind, threshold: float) -> None:
    check_choice("links", links, get_args(LinkKind))
    if not (isinstance(threshold, int | float) and MIN_THRESHOLD <= threshold <= 1):
        raise InputError(f"threshold is {threshold!r}, and must be from {MIN_THRESHOLD} to 1.")


def _pairs(aligned: aligner.AlignedCorpus, links: LinkKind, threshold: float) -> AlignedPairs:
    return AlignedPairs(aligned.corpus, aligned.alignment, aligned.links(links, threshold), aligned.aligner)
