"""From two documents, or two folders of them, to sentence pairs, with a report of what was left out.

The window calls `read_documents`, then `pair_documents`. For the command and the API, `pair_files` does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, groupby, pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex

from explorer.engine.arrays import Bool, Int64, offsets_of
from explorer.engine.corpus.corpus import Corpus, tokenize_corpus, tokenize_side
from explorer.engine.corpus.kinds import TokenKind, kind_of
from explorer.engine.corpus.sampling import looks_tokenized
from explorer.engine.corpus.splitter import is_unsure_end, plain_words, split_sentences
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.encoder.encoder import Encoder, sentence_vectors
from explorer.engine.errors import InputError
from explorer.engine.sentences.beads import Bead, Corner
from explorer.engine.sentences.pairing import Pairing, pair_prose
from explorer.engine.sentences.prose import Break, Prose
from explorer.engine.sentences.training import REFINED, PairingSettings
from explorer.engine.steps import Progress, Steps, as_part
from explorer.engine.switches import switched_on, with_only
from explorer.formats.corpus.writing import write_pairs
from explorer.formats.documents.folders import documents_in, languages_of
from explorer.formats.documents.paragraphs import Paragraph
from explorer.formats.documents.reading import read_document
from explorer.project.alignment.encoder import fetch_encoder

MAX_SENTENCES = 1_000_000  # a side
PASSAGE = 5  # So many sentences in a row with no partner are worth a line in the report.
REFINEMENTS = {name.replace("_", "-"): name for name in sorted(switched_on(REFINED))}

_NAMED = 10  # files or passages in a report
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")


@dataclass(frozen=True)
class PairingOptions:
    languages: tuple[str, str] | None = None
    encoding: str | None = None
    by_line: bool = False  # Each line is a sentence already.


@dataclass(frozen=True, eq=False)
class Documents:
    """Holds the sentences that were read from each side."""

    paths: tuple[Path, Path]  # as they were given
    files: list[tuple[Path, Path]]
    options: PairingOptions
    sides: tuple[Prose, Prose]
    seams: list[Corner]  # where one pair of files ends and the next begins
    languages: tuple[str, str]
    # Each sentence's number, and then the count. Where lines are sentences, an empty one has a number too.
    numbers: tuple[list[int], list[int]]
    left_out: list[str]  # files and pages, each with the reason


@dataclass(frozen=True)
class Decisions:
    """Holds what the user has decided about a pairing."""

    pins: tuple[Bead, ...] = ()
    dropped: frozenset[int] = frozenset()  # source sentences, whose pairs are left out
    anyway: bool = False  # Documents that do not seem to be translations are paired too.
    keeps_all: bool = False  # Pairs with nothing to translate are kept too.
    languages: tuple[str, str] | None = None  # named after the sentences were found


class SentencePair(NamedTuple):
    source: str
    target: str
    document: str  # the source's file, within its folder
    probability: float
    is_doubtful: bool


@dataclass(frozen=True, eq=False)
class PairedDocuments:
    documents: Documents
    pairing: Pairing
    unrelated: frozenset[int]  # the pairs of files that seem not to be translations
    wording: tuple[Int64, Int64]  # (sentences + 1,) running sums of the words' checksums
    decisions: Decisions = Decisions()

    def decided(self, decisions: Decisions) -> Steps["PairedDocuments"]:
        pairing = replace(self.pairing, unrelated=frozenset() if decisions.anyway else self.unrelated)
        return replace(self, pairing=(yield from pairing.with_pins(decisions.pins)), decisions=decisions)

    @property
    def languages(self) -> tuple[str, str]:
        return self.decisions.languages or self.documents.languages

    @cached_property
    def is_untranslated(self) -> Bool:
        """Marks the pairs with the same words on both sides, or with none, unless the user keeps them."""
        pairing = self.pairing
        source, target = (np.diff(each[pairing.found.path[:, n]]) for n, each in enumerate(self.wording))
        marks: Bool = pairing.found.is_pair & (source == target) & (not self.decisions.keeps_all)
        marks[[pairing.bead_at(0, pin.start[0]) for pin in pairing.pins if pin.is_pair]] = False
        return marks

    @cached_property
    def is_dropped(self) -> Bool:
        found = self.pairing.found
        rows = np.searchsorted(found.path[:, 0], list(self.decisions.dropped), "right") - 1
        return np.isin(np.arange(len(found.is_pair)), rows) & found.is_pair

    @cached_property
    def is_kept(self) -> Bool:
        return self.pairing.found.is_pair & ~self.is_untranslated & ~self.is_dropped

    @cached_property
    def is_doubtful(self) -> Bool:
        return self.pairing.is_doubtful & ~self.is_untranslated & ~self.is_dropped

    def pairs(self) -> list[SentencePair]:
        pairing, root = self.pairing, self.documents.paths[0]
        files = [file for file, _ in self.documents.files]
        names = [file.name if file == root else file.relative_to(root).as_posix() for file in files]
        probabilities, doubts = pairing.found.probabilities.tolist(), self.is_doubtful.tolist()
        return [
            SentencePair(*pairing.texts(bead), names[pairing.part_of(bead)], probabilities[n], doubts[n])
            for n, bead in compress(enumerate(pairing.beads), self.is_kept)
        ]

    def corpus(self) -> Steps[Corpus]:
        paths, pairs = self.documents.paths, self.pairs()
        if not pairs:
            raise InputError(f"No sentence of {paths[0]} has a translation in {paths[1]}.")
        source, target = [pair.source for pair in pairs], [pair.target for pair in pairs]
        name = paths[0].resolve().name.partition(".")[0]
        is_tokenized = looks_tokenized(source, target)
        return (yield from tokenize_corpus(source, target, self.languages, is_tokenized, name))

    def write(self, path: Path) -> Steps[None]:
        yield from write_pairs(path, (yield from self.corpus()), [pair.document for pair in self.pairs()])

    def bead_lines(self) -> Iterator[str]:
        """Says which sentences go together. An empty line of a file stands alone."""
        numbers = self.documents.numbers

        def alone(side: int, lines: range) -> list[str]:
            return [f"\t{number}" if side else f"{number}\t" for number in lines]

        yield from alone(0, range(numbers[0][0])) + alone(1, range(numbers[1][0]))
        for bead in self.pairing.beads:
            yield "\t".join(",".join(str(numbers[side][n]) for n in bead.side(side)) for side in (0, 1))
            for side, own in enumerate(numbers):
                for n in bead.side(side):
                    yield from alone(side, range(own[n] + 1, own[n + 1]))

    def report(self) -> list[str]:
        """Says what was paired and what was left out, or refuses documents of which none is a translation."""
        if len(self.pairing.unrelated) == len(self.documents.files):
            advice = "Check that they are the right files, or use --anyway."
            raise InputError("\n".join([*self.warnings(), advice]))
        return [*self.warnings(), *self._passages(), self.summary()]

    def summary(self) -> str:
        pairing = self.pairing
        alone = pairing.found.shapes[~pairing.found.is_pair].sum(axis=0)
        source, target = (f"{alone[side]:,} of {len(pairing.sides[side]):,}" for side in (0, 1))
        left_out = {"Left out, with nothing to translate": self.is_untranslated, "Dropped": self.is_dropped}
        return (
            f"Pairs: {self.is_kept.sum():,}. Doubtful places: {self.is_doubtful.sum():,}. "
            f"With no partner: {source} source sentences and {target} target sentences."
        ) + "".join(f" {why}: {marks.sum():,}." for why, marks in left_out.items() if marks.any())

    def warnings(self) -> list[str]:
        """Names the files that were left out, and those that are not translations."""
        unrelated = [
            "{} and {} do not seem to be translations of each other.".format(*self.documents.files[part])
            for part in sorted(self.pairing.unrelated)
        ]
        return _first(unrelated) + _first(self.documents.left_out)

    def _passages(self) -> list[str]:
        """Names the longer runs of sentences that only one side has."""
        pairing, files, lines = self.pairing, self.documents.files, []
        runs = groupby(pairing.beads, lambda bead: (bead.is_pair, pairing.part_of(bead)))
        for (is_pair, part), beads in runs:
            run = list(beads)
            for side in (0, 1) if not is_pair and part not in pairing.unrelated else ():
                if (count := run[-1].stop[side] - run[0].start[side]) >= PASSAGE:
                    first = pairing.sides[side].sentences[run[0].start[side]][:60]
                    lines.append(f"Only in {files[part][side]}: {count:,} sentences, from “{first}”.")
        return _first(lines)


def pair_files(
    paths: tuple[Path, Path],
    options: PairingOptions,
    method: str,
    without: Sequence[str],
    encoder: bool | str,
    decisions: Decisions,
) -> Steps[PairedDocuments]:
    if unknown := [name for name in without if name not in REFINEMENTS]:
        raise InputError(f"“{unknown[0]}” is not a refinement. They are: {', '.join(REFINEMENTS)}.")
    kept = [field for name, field in REFINEMENTS.items() if method == "refined" and name not in without]
    documents = yield from read_documents(*paths, options)
    model = yield from fetch_encoder(encoder)  # last, so that no slip costs a download
    return (yield from pair_documents(documents, with_only(REFINED, kept), model, decisions))


def read_documents(source: Path, target: Path, options: PairingOptions) -> Steps[Documents]:
    listed, left_out = documents_in(source, target)
    texts: dict[tuple[Path, Path], list[list[Paragraph]]] = {}  # by pair of files, then by side
    for n, pair in enumerate(listed):
        try:
            part = n / len(listed), (n + 1) / len(listed)
            texts[pair] = yield from as_part(_paragraphs(pair, options, left_out), "Reading", *part)
        except InputError as error:
            if not source.is_dir():
                raise
            left_out.append(f"Left out, with its partner. {error}")
    if not (files := list(texts)):
        raise InputError("\n".join(_first(left_out)))
    samples = [[each.text for pair in texts.values() for each in pair[side]] for side in (0, 1)]
    languages = languages_of(options.languages or ("", ""), (source, target), files[0], samples)
    found = []
    for side, path in enumerate((source, target)):
        steps = _sentences(path, [each[side] for each in texts.values()], languages[side], options.by_line)
        found.append((yield from as_part(steps, "Finding sentences", side / 2, (side + 1) / 2)))
    sides, numbers, stops = zip(*found, strict=True)
    seams = list(zip(*stops, strict=True))[:-1]
    return Documents((source, target), files, options, sides, seams, languages, numbers, left_out)


def pair_documents(
    documents: Documents,
    settings: PairingSettings = REFINED,
    encoder: Encoder | None = None,
    decisions: Decisions = Decisions(),
) -> Steps[PairedDocuments]:
    (source, target), words, vectors = documents.sides, [], None
    for prose, language in zip(documents.sides, documents.languages, strict=True):
        words.append((yield from tokenize_side(prose.sentences, Tokenizer(language))).words)
    if encoder:
        both = yield from sentence_vectors(encoder, source.sentences + target.sentences)
        vectors = both[: len(source)], both[len(source) :]
    pairing = yield from pair_prose(documents.sides, Bitext(*words), documents.seams, settings, vectors)
    paired = PairedDocuments(documents, pairing, pairing.unrelated, (_wording(words[0]), _wording(words[1])))
    return (yield from paired.decided(decisions))


def _wording(text: Text) -> Int64:
    """Sums the checksums of the words before each sentence, leaving out numbers, code and punctuation."""
    sums = [
        sum(crc32(run.encode()) for run in _LETTERS.findall(word)) * (kind_of(word) is TokenKind.WORD)
        for word in text.vocabulary.words
    ]
    return offsets_of(np.array(sums, np.int64)[text.ids])[text.offsets]


def _paragraphs(
    paths: tuple[Path, Path], options: PairingOptions, left_out: list[str]
) -> Steps[list[list[Paragraph]]]:
    sides, are_typeset = [], all(".pdf" in path.name.lower() for path in paths)
    for side, path in enumerate(paths):
        yield Progress("Reading", side / 2)
        steps = read_document(path, options.encoding, options.by_line, are_typeset, left_out)
        sides.append((yield from as_part(steps, "Reading", side / 2, (side + 1) / 2)))
        if not any(each.text for each in sides[-1]):
            raise InputError(f"{path}: has no text.")
    return sides


def _sentences(
    path: Path, documents: list[list[Paragraph]], language: str, by_line: bool
) -> Steps[tuple[Prose, list[int], list[int]]]:
    """Returns one side's sentences, their numbers, and where each document stops."""
    sentences: list[str] = []
    breaks: list[Break] = []
    numbers: list[int] = []
    stops = []
    number, done, total = 0, 0, sum(map(len, documents))
    plain = plain_words(each.text for paragraphs in documents for each in paragraphs if not by_line)
    for paragraphs in documents:
        for text, kind in paragraphs:
            if not (done := done + 1) % 200:
                yield Progress("Finding sentences", done / total)
            found = [text] * bool(text) if by_line else split_sentences(text, language, plain)
            sentences += found
            for sentence, following in pairwise([*found, ""]):
                is_unsure = following and is_unsure_end(sentence, following, language, plain)
                breaks.append(Break.CLAUSE if is_unsure else Break.SENTENCE)
            numbers += range(number, number + len(found))
            number += len(found) or by_line
            if breaks:
                breaks[-1] = kind if found else Break.PARAGRAPH
            if len(sentences) > MAX_SENTENCES:
                raise InputError(f"{path}: has more than the limit of {MAX_SENTENCES:,} sentences.")
        breaks[-1] = breaks[-1] or Break.PARAGRAPH
        stops.append(len(sentences))
    return Prose(sentences, breaks), [*numbers, number], stops


def _first(lines: list[str]) -> list[str]:
    return lines[:_NAMED] + [f"And {len(lines) - _NAMED:,} more like these."] * (len(lines) > _NAMED)
