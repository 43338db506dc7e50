"""The `train` command."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import typer

from explorer.cli.console import report, with_progress
from explorer.cli.corpus_arguments import (
    Columns,
    CorpusPaths,
    Encoding,
    Header,
    Languages,
    Sample,
    reported,
)
from explorer.cli.corrections import Corrections, CorrectionsAt, CorrectionsFile
from explorer.cli.encoder_options import EncoderModel, UseEncoder, chosen_encoder
from explorer.cli.project_argument import ProjectPath
from explorer.engine.corpus.text import Text
from explorer.engine.errors import InputError
from explorer.engine.language_model.model import UNKNOWN_WORD, LanguageModel
from explorer.engine.lookup.dictionary import winning_pairs
from explorer.formats.moses.arpa import read_arpa
from explorer.formats.writing import check_output
from explorer.project.alignment.model import ALIGNMENT, CORRECTIONS, LINKED_TERMS
from explorer.project.alignment.teaching import for_retraining, with_encoder
from explorer.project.dictionaries import DICTIONARIES, load_all, with_dictionary
from explorer.project.file import save_project
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.phrases import IMPORTED_TABLE, load_phrase_table
from explorer.project.storage.retraining import project_to_train, work_in
from explorer.project.translation import SYSTEM, TRANSLATOR
from explorer.project.translation.language_model import LM_TEXT, READY_MODEL, read_lm_text


def train(
    corpus: CorpusPaths,
    path: ProjectPath,
    system: Annotated[
        Literal["phrases", "joint", "ibm1", "ibm2", "lookup"] | None,
        typer.Option(
            help="Where translations come from: by default, the project's system, or else phrases. "
            "With lookup, the corpus gives only the language model."
        ),
    ] = None,
    dictionary: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Supplies translations and confident links. Repeatable."),
    ] = None,
    glossary: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Your own terms, which are linked and win. Repeatable."),
    ] = None,
    corrections: Corrections = None,
    corrections_at: CorrectionsAt = None,
    encoder: UseEncoder = False,
    encoder_model: EncoderModel = None,
    lm_text: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="More target-language text for the language model. Repeatable."),
    ] = None,
    lm: Annotated[Path | None, typer.Option(metavar="ARPA", help="A ready language model.")] = None,
    phrase_table: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Translate with this Moses phrase table instead.")
    ] = None,
    tokenized: Annotated[
        bool | None,
        typer.Option(
            "--tokenized/--raw", help="Whether the project takes and gives tokens. By default, detected."
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the project file, whatever is in it.")
    ] = False,
    langs: Languages = None,
    encoding: Encoding = None,
    columns: Columns = None,
    header: Header = None,
    sample: Sample = None,
) -> None:
    """Builds a translation system from a corpus.

    It aligns, then builds the translation table and the language model.
    """
    if lm and lm_text:
        raise InputError("A ready language model (--lm) cannot learn from more text (--lm-text). Give one.")
    if phrase_table and system not in (None, "phrases"):
        raise InputError(f"--phrase-table takes the place of the {system} system. Give one.")
    lists = [*corpus, *(dictionary or ()), *(glossary or ()), *(lm_text or ())]
    check_output(path, [*lists, lm, phrase_table, corrections])
    options = ImportOptions(langs, encoding, columns, header, tokenized, sample, at_random=True)
    read = reported(import_corpus(corpus, options)).corpus
    project = with_progress(project_to_train(read, path, force, tokenized is not None))
    read = project.corpus  # An earlier project keeps its own tokens.
    if tokenized is None and read.source.tokenizer.tokenized:
        report("The text is tokens already, so the project takes and gives tokens. --raw overrules this.")
    if work := work_in(project):
        report(f"{path} has this corpus already. Keeping its {work}; --force starts afresh.")

    if system:
        project = project.with_input(SYSTEM, system)
    if phrase_table:
        table = with_progress(load_phrase_table(phrase_table, read))
        project = project.with_input(IMPORTED_TABLE, table).with_input(SYSTEM, "moses")
    for added in with_progress(load_all(dictionary or (), glossary or (), read)):
        project = project.with_input(DICTIONARIES, with_dictionary(project[DICTIONARIES], added))
    if glossary:
        project = project.with_input(LINKED_TERMS, winning_pairs(project[DICTIONARIES]))
    if lm:
        model = with_progress(read_arpa(lm))
        _report_unknown_words(lm, model, read.target.classes)
        project = project.with_input(READY_MODEL, model)
    if lm_text:
        project = project.with_input(LM_TEXT, with_progress(read_lm_text(read, lm_text)))
        project = project.with_input(READY_MODEL, None)

    given = CorrectionsFile.read(corrections, read.bitext, corrections_at)
    if reader := chosen_encoder(encoder, encoder_model):
        project = with_encoder(project, reader.name)
    if given:
        project = with_progress(project.build(ALIGNMENT))
        given.check_against(project[ALIGNMENT].links())
        merged = {each.pair: each for each in project[CORRECTIONS] + given.corrections}
        project = project.with_input(CORRECTIONS, tuple(merged[pair] for pair in sorted(merged)))

    project = with_progress(for_retraining(project).build(TRANSLATOR))
    if notice := project[TRANSLATOR].processing.notice:
        report(notice)
    with_progress(save_project(project, path))
    pairs = f"{len(read):,} pair{'s' * (len(read) > 1)}"
    report(f"Trained the {project[SYSTEM]} system on {pairs}, and saved it in {path}.")


def _report_unknown_words(path: Path, model: LanguageModel, text: Text) -> None:
    """Names the commonest words that the model lacks, which give away another language or other tokens."""
    counts = text.frequencies * (model.encode(text.vocabulary.words) == UNKNOWN_WORD)
    if counts.any():
        commonest = [n for n in np.argsort(-counts, kind="stable")[:5] if counts[n]]
        report(
            f"Words of the corpus's target side that {path} lacks: {counts.sum():,} of {len(text.ids):,}; "
            f"most often {', '.join(f'“{word}”' for word in text.vocabulary.decode(commonest))}."
        )
