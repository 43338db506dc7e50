"""The `align` command."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TextIO

import numpy as np
import typer
from xopen import xopen

from explorer.cli.console import print_lines, report, with_progress
from explorer.cli.corpus_arguments import (
    Columns,
    CorpusPaths,
    Encoding,
    Header,
    Languages,
    Sample,
)
from explorer.cli.corrections import Corrections, CorrectionsAt, CorrectionsFile
from explorer.cli.encoder_options import EncoderModel, UseEncoder, chosen_encoder
from explorer.engine.alignment.links.pieces import PiecedCorpus, PiecedSide
from explorer.engine.alignment.links.symmetrize import LinkKind
from explorer.engine.alignment.settings import (
    DEFAULT_THRESHOLD,
    MAX_ITERATIONS,
    MIN_THRESHOLD,
    AlignmentSettings,
    Kind,
)
from explorer.engine.corpus.corpus import Corpus, Side, tokenize_side
from explorer.engine.corpus.sampling import known_tokens, looks_raw, looks_tokenized
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.errors import InputError
from explorer.engine.lookup.dictionary import winning_pairs
from explorer.engine.parallel import share_one_heap
from explorer.formats.alignment_exports import (
    lexicon_lines,
    offset_lines,
    probability_lines,
    score_lines,
    token_lines,
)
from explorer.formats.links.pharaoh import format_links
from explorer.formats.moses.escaping import is_escaped
from explorer.formats.writing import check_outputs, replacing, write_lines
from explorer.project.aligner import Aligner, Guidance
from explorer.project.dictionaries import load_glossary
from explorer.project.importing import ImportOptions, LargeCorpus
from explorer.project.memory import machine_memory


def _file(help_: str, metavar: str = "FILE") -> Any:
    return typer.Option(metavar=metavar, help=help_)


def align(
    paths: CorpusPaths,
    model: Annotated[
        Kind | None,
        typer.Option(
            help="The last model of the schedule: by default hmm. ibm1 and ibm2 are the textbook's."
        ),
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_ITERATIONS, help="Iterations of that model.")
    ] = None,
    null: Annotated[bool | None, typer.Option(help="Let a word stay unlinked, as it may by default.")] = None,
    agreement: Annotated[
        bool | None, typer.Option(help="Train the two directions together, as the HMM does by default.")
    ] = None,
    smoothing: Annotated[
        bool | None, typer.Option(help="Back off to stems and spelling, as the HMM does by default.")
    ] = None,
    links: Annotated[LinkKind, typer.Option(help="How the two directions become links.")] = "posterior",
    threshold: Annotated[
        float | None,
        typer.Option(
            metavar="P",
            help=f"The least probability of a posterior link, from {MIN_THRESHOLD} to 1: "
            f"by default {DEFAULT_THRESHOLD}. Higher is more precise.",
        ),
    ] = None,
    tokenize: Annotated[
        bool,
        typer.Option("--tokenize", help="Links count words and punctuation, not the pieces between spaces."),
    ] = False,
    glossary: Annotated[list[Path] | None, _file("Your own terms, which are linked. Repeatable.")] = None,
    corrections: Corrections = None,
    corrections_at: CorrectionsAt = None,
    encoder: UseEncoder = False,
    encoder_model: EncoderModel = None,
    tokens: Annotated[Path | None, _file("Also write the tokens that the links count.")] = None,
    offsets: Annotated[Path | None, _file("Also write the links by character, as 0:3-0:4.")] = None,
    table: Annotated[Path | None, _file("Also write source, target and p(target given source).")] = None,
    probabilities: Annotated[Path | None, _file("Also write each likely link as i-j:probability.")] = None,
    scores: Annotated[Path | None, _file("Also write a score for each pair; bad pairs score low.")] = None,
    save: Annotated[Path | None, _file("Keep the model.", "MODEL")] = None,
    load: Annotated[
        Path | None, _file("Align with a kept model or a project, without training.", "MODEL")
    ] = None,
    threads: Annotated[int | None, typer.Option(metavar="N", min=1, help="By default, one a core.")] = None,
    memory: Annotated[
        float | None,
        typer.Option(metavar="GB", min=0.3, max=1e6, help="Train on a sample that fits in this."),
    ] = None,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
    sample: Sample = None,
) -> None:
    """Prints a line of word links for each pair.

    A link is i-j, counted from 0, source first.
    """
    asked = {"iterations": iterations, "null": null, "agreement": agreement, "smoothing": smoothing}
    chosen: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    if load and (model or chosen):
        raise InputError(f"--load does no training, so --{next(iter(chosen), 'model')} cannot go with it.")
    if threshold is not None and not (links == "posterior" and MIN_THRESHOLD <= threshold <= 1):
        raise InputError(f"--threshold is for --links posterior, and goes from {MIN_THRESHOLD} to 1.")
    inputs = [*paths, load, corrections, *(glossary or ())]
    check_outputs([tokens, offsets, table, probabilities, scores, save], inputs)

    share_one_heap()
    aligner = with_progress(Aligner.load(load)) if load else None
    # The outputs go back into the user's own pipeline, so tokens stay as typed, if the model allows.
    known = aligner.model.vocabularies if aligner else ()
    keeps_escapes = not aligner or is_escaped(*([w for w in each.words if "&" in w] for each in known))
    options = ImportOptions(langs, encoding, columns, header, bool(aligner) or not tokenize, sample, True)
    room = int(memory * 1e9) if memory else machine_memory()
    reader = LargeCorpus(paths, replace(options, keeps_escapes=keeps_escapes, memory=room))
    # Corrections teach from anywhere in the corpus, so with them it must be held whole.
    may_be_cut = not (corrections or sample)
    corpus = with_progress(reader.next_block() if aligner and may_be_cut else reader.whole(may_be_cut))
    settings = replace(AlignmentSettings.usual(model or "hmm"), **chosen)
    if not (aligner or reader.is_done):  # It is a sample to train on, and all the pairs are still to come.
        corpus, pieced, words = _prepared(corpus, None, False, tokenize)
        aligner = with_progress(Aligner.train(words, settings, Guidance(), threads)).aligner
        aligner, corpus = replace(aligner, counts_pieces=bool(pieced)), with_progress(reader.next_block())
    splits = aligner is not None and _splits(aligner, corpus, tokenize)
    if aligner and not langs:
        aligner.check_languages(corpus.languages, paths[0])

    corpus, pieced, words = _prepared(corpus, aligner, splits, tokenize)
    given = CorrectionsFile.read(corrections, corpus.bitext, corrections_at, pieced)
    guidance = Guidance(
        given.corrections if given else (),
        winning_pairs([with_progress(load_glossary(path, words)) for path in glossary or ()]),
        chosen_encoder(encoder, encoder_model, aligner.encoder if aligner else ""),
        given.check_against if given else None,
    )
    if not (aligner or tokens or offsets or pieced or guidance.terms or guidance.encoder):
        corpus = words = words.folded()

    seen = np.zeros(2, np.int64)  # the words that the model knows, and all
    with ExitStack() as stack:
        names = tokens, offsets, probabilities, scores
        files = [stack.enter_context(_writing(name)) if name else None for name in names]
        while True:
            if aligner:
                seen += known_tokens(words, *aligner.model.vocabularies), words.lengths.sum()
                aligned = with_progress(aligner.align(words, guidance, threads, reader.count <= len(words)))
            else:
                aligned = with_progress(Aligner.train(words, settings, guidance, threads))
            alignment, found = aligned.alignment, aligned.links(links, threshold or DEFAULT_THRESHOLD)
            shown = pieced.alignment(alignment) if pieced and probabilities else alignment
            texts = token_lines(corpus), offset_lines(words, found), probability_lines(shown)
            for file, lines in zip(files, (*texts, score_lines(alignment)), strict=True):
                if file:
                    file.writelines(f"{line}\n" for line in lines)
            found = pieced.links(found) if pieced else found
            if reader.is_done:  # The last links are printed when the files are safe, in case a pipe closes.
                break
            print_lines(format_links(found))
            del corpus, pieced, words, aligned, alignment, shown, texts, lines  # One block is held at a time.
            corpus, pieced, words = _prepared(with_progress(reader.next_block()), aligner, splits, tokenize)

    if seen[0] < seen[1]:
        report(f"Words that the model has not seen: {seen[1] - seen[0]:,} of {seen[1]:,}.")
    if save:
        counts_pieces = aligner.counts_pieces if aligner else bool(pieced)
        with_progress(replace(aligned.aligner, counts_pieces=counts_pieces).save(save))
    if table:
        with_progress(write_lines(table, lexicon_lines(aligned.aligner.model)))
    print_lines(format_links(found.replaced(given.sure) if given else found))


@contextmanager
def _writing(path: Path) -> Iterator[TextIO]:
    with replacing(path) as draft, xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as file:
        yield file


def _prepared(
    corpus: Corpus, aligner: Aligner | None, splits: bool, tokenize: bool
) -> tuple[Corpus, PiecedCorpus | None, Corpus]:
    """Gives the tokens that the links count, any words inside those, and what the model is to see."""
    if aligner:
        corpus = Corpus(corpus.name, *map(partial(_like, splits), corpus.sides, aligner.tokenizers))
        are_tokens = [each.tokenized or not aligner.counts_pieces for each in aligner.tokenizers]
    elif any(looks_tokenized(side.lines) or is_escaped(side.lines) for side in corpus.sides):
        are_tokens = [not looks_raw(side.lines) for side in corpus.sides]
    else:
        are_tokens = [False, False]
    if tokenize or all(are_tokens):
        return corpus, None, corpus
    # The words of raw text are found, so that the model learns "book" and not "book.".
    pieced = PiecedCorpus(*map(PiecedSide.of, corpus.sides, are_tokens))
    return corpus, pieced, pieced.words


def _like(splits: bool, side: Side, trained: Tokenizer) -> Side:
    like = replace(trained, language=side.language or trained.language, tokenized=not splits)
    return with_progress(tokenize_side(side.lines, like)) if splits else replace(side, tokenizer=like)


def _splits(aligner: Aligner, corpus: Corpus, tokenize: bool) -> bool:
    """Tells whether to tokenise as the model's own text was, since otherwise it would not know the words."""
    is_split = aligner.counts_pieces or aligner.tokenizers[0].tokenized
    splits = tokenize or not (is_split or looks_tokenized(corpus.source.lines, corpus.target.lines))
    if splits and not tokenize:
        report("The text is tokenised as the model's was. --tokens writes the tokens that the links count.")
    return splits
