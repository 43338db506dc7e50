"""Carries tags or labels over to a translation: the one road of the command and the API."""

import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np

from explorer.engine.alignment.settings import MAX_LENGTH, AlignmentSettings
from explorer.engine.arrays import Float32, offsets_of
from explorer.engine.corpus.corpus import Corpus, Side
from explorer.engine.corpus.sampling import JUDGED_LINES, looks_tokenized
from explorer.engine.corpus.text import Text
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.encoder.encoder import Encoder
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Remark, Steps
from explorer.engine.transfer.lines import TaggedPair, cut_at_tags, parts_of
from explorer.engine.transfer.spans import LinkedWords, carried_labels, overruled
from explorer.formats.corpus.detection.file_format import BIO_LABEL
from explorer.formats.corpus.findings import Findings, Pair, ReadOptions
from explorer.formats.corpus.readers.conll import NEW_DOCUMENT, conll_sentences
from explorer.formats.corpus.reading import read_pairs
from explorer.formats.corpus.rewriting import Retyping, survey
from explorer.formats.text import File, line_error, lines_as_typed, rereadable
from explorer.project.aligner import Aligner, Guidance
from explorer.project.memory import machine_memory, memory_needed

Tokens = Sequence[str]


@dataclass(frozen=True)
class Transferred:
    """A translation, with its source's annotations."""

    text: str  # with the tags
    unplaced: list[str]  # the annotations that found no words
    labels: list[str] = field(default_factory=list)  # one for each token, if labels were given


@dataclass(frozen=True)
class Transfer:
    """Links the words with an `aligner`, or else trains one on the text itself."""

    aligner: Aligner | None = None
    encoder: Encoder | None = None
    languages: tuple[str, str] = ("", "")

    def of_files(self, paths: Sequence[Path], options: ReadOptions) -> Steps[tuple[list[Transferred], bytes]]:
        """Also gives the target's file with the annotations, or the one file that holds both sides."""
        files = list(map(rereadable, paths))
        found = (yield from survey(files, options)) if len(files) == 1 else None
        findings = found.findings if found else Findings(options)
        pairs = found.pairs if found else list(read_pairs(files, findings))
        if self.aligner and not options.languages:
            self.aligner.check_languages(findings.languages, paths[0])
        transfer = replace(self, languages=findings.languages)
        if found:
            # A segment that awaits its translator has no place for codes yet.
            pairs = [(source * bool(target.strip()), target) for source, target in pairs]
            results = yield from transfer.of_tags(pairs, found.findings.is_xml)
            changed = (n for n, each in enumerate(results) if each.text != pairs[n][1])
            return results, found.kept((), [Retyping(n, 1, results[n].text) for n in changed])[0]
        source, target = (lines_as_typed(file, options.encoding) for file in findings.files)
        if findings.is_tokenized:
            results, lines = yield from transfer._of_conll(findings.files[0], source, target)
        else:
            results = yield from transfer.of_tags(list(zip(source, target, strict=False)))
            lines = [each.text for each in results] + target[len(results) :]
        return results, "".join(f"{line}\n" for line in lines).encode()

    def of_tags(self, lines: Sequence[Pair], has_codes: bool = False) -> Steps[list[Transferred]]:
        pieces = [[cut_at_tags(line, has_codes) for line in pair] for pair in lines]
        judged = (["".join(pair[side][::2]) for pair in pieces[:JUDGED_LINES]] for side in (0, 1))
        tokenizers, pairs = self._tokenizers(looks_tokenized(*judged)), list[TaggedPair]()
        for each in pieces:
            yield Progress("Tokenising", len(pairs) / len(pieces))
            pairs.append(TaggedPair(each, tokenizers, self._known))
        if not any(wanted := [bool(pair.enclosures) for pair in pairs]):
            yield Remark("The source has no tag that its translation lacks.")
            return [Transferred(target, []) for _, target in lines]
        links, results = (yield from self._links([pair.words for pair in pairs], wanted, tokenizers)), []
        for n, (pair, own) in enumerate(zip(pairs, links, strict=True)):
            yield Progress("Placing tags", n / len(pairs))
            results.append(Transferred(*pair.carried(own) if wanted[n] else (lines[n][1], [])))
        yield from _remarks(results, "Segment" if has_codes else "Line")
        return results

    def of_labels(
        self, source: Sequence[Tokens], labels: Sequence[Tokens], target: Sequence[Tokens]
    ) -> Steps[list[Transferred]]:
        pairs, results = list(zip(source, target, strict=True)), []
        parts = [list(map(_parts, pair, self._known)) for pair in pairs]
        words = [[list(chain(*side)) for side in pair] for pair in parts]
        wanted = [bool(set(each) - {"O"}) for each in labels]
        links = yield from self._links(words, wanted, self._tokenizers(True))
        for n, ((tokens, translation), own) in enumerate(zip(pairs, links, strict=True)):
            yield Progress("Placing labels", n / len(pairs))
            if own is not None and own.size:
                for axis, side in enumerate(parts[n]):  # A token is linked to what any of its parts is.
                    own = np.maximum.reduceat(own, offsets_of([*map(len, side)])[:-1], axis)
                linked = LinkedWords(tokens, translation, own)
            else:
                linked = LinkedWords(tokens, [], np.zeros((len(tokens), 0), np.float32))
            carried, lost = carried_labels(labels[n], linked)
            said = [f"{' '.join(tokens[s.start : s.stop])} ({labels[n][s.start]})" for s in lost]
            results.append(Transferred(" ".join(translation), said, carried or ["O"] * len(translation)))
        yield from _remarks(results, "Sentence")
        return results

    def _of_conll(self, path: File, *files: list[str]) -> Steps[tuple[list[Transferred], list[str]]]:
        source, target = (list(conll_sentences(lines)) for lines in files)
        for number, label in (row for each in source for row in zip(each.lines, each.labels, strict=True)):
            if not BIO_LABEL.fullmatch(label):
                raise line_error(path, number, "does not end with a label such as O, B-PER or I-PER.")
        sides = [s.tokens for s in source], [s.labels for s in source], [t.tokens for t in target]
        results, lines = (yield from self.of_labels(*sides)), []
        for sentence, each in zip(target, results, strict=True):
            lines += [f"{NEW_DOCUMENT}\tO", ""] * sentence.begins_document
            lines += [*map("\t".join, zip(sentence.tokens, each.labels, strict=True)), ""]
        return results, lines

    @property
    def _known(self) -> list[Container[str]]:
        return [each.index for each in self.aligner.model.vocabularies] if self.aligner else [(), ()]

    def _tokenizers(self, tokenized: bool) -> list[Tokenizer]:
        own = self.aligner.tokenizers if self.aligner else map(Tokenizer, self.languages)
        return [replace(each, tokenized=tokenized) for each in own]

    def _links(
        self, pairs: Sequence[Sequence[Tokens]], wanted: list[bool], tokenizers: list[Tokenizer]
    ) -> Steps[Iterator[Float32 | None]]:
        """Gives each pair's (source, target) probabilities, or None if it is too long or not wanted."""
        if not (aligner := self.aligner):
            if memory_needed(corpus := _corpus(pairs, tokenizers)) > machine_memory():
                raise InputError("The text is too large to train on. Transfer it in parts, or load a model.")
            training = Aligner.train(corpus, AlignmentSettings(), Guidance(advises=not self.encoder))
            aligner = (yield from training).aligner
        # The encoder is slow, so it reads only the pairs that have something to carry.
        corpus = _corpus([pair if wanted[n] else ((), ()) for n, pair in enumerate(pairs)], tokenizers)
        aligned = yield from aligner.align(corpus, Guidance(encoder=self.encoder))
        links, matrix = aligned.links(), aligned.alignment.matrix
        return (
            overruled(matrix(n, (len(source), len(target))), links[n])
            if wanted[n] and max(len(source), len(target)) <= MAX_LENGTH
            else None
            for n, (source, target) in enumerate(pairs)
        )


def _corpus(pairs: Sequence[Sequence[Tokens]], tokenizers: list[Tokenizer]) -> Corpus:
    sides = (Text.of(pair[side] for pair in pairs).mapped(_plain) for side in (0, 1))
    return Corpus("", *(Side(own, [], text) for own, text in zip(tokenizers, sides, strict=True)))


def _parts(tokens: Tokens, known: Container[str]) -> list[list[str]]:
    return [[token[a:b] for a, b in parts_of(token, known)] for token in tokens]


def _plain(word: str) -> str:
    """Spells a word as the tokeniser does, whatever accents and apostrophes it was typed with."""
    return unicodedata.normalize("NFC", word).replace("’", "'")


def _remarks(results: list[Transferred], unit: str) -> Iterator[Remark]:
    for number, result in enumerate(results, 1):
        yield from (Remark(f"{unit} {number}: could not place {each}") for each in result.unplaced)
