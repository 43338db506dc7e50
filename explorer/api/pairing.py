"""Pairs the sentences of two documents, as the command `pair` does."""

from collections.abc import Iterable

from explorer.api.arguments import FileName, Languages, check_choice, languages_of, listed, log, path_of, run
from explorer.project.pairing import Decisions, PairingOptions, SentencePair, pair_files


def pair(
    source: FileName,
    target: FileName,
    *,
    languages: Languages | None = None,
    sentences: bool = False,
    anyway: bool = False,
    keep_all: bool = False,
    method: str = "refined",
    without: Iterable[str] = (),
    encoding: str | None = None,
    encoder: bool | str = False,
) -> list[SentencePair]:
    """Pairs the sentences of a document and its translation, or of two folders, given their paths.

    The options are those of the command, and its report goes to the logger `explorer`.
    """
    check_choice("method", method, ("refined", "gale-church"))
    paths, off = (path_of(source), path_of(target)), listed("without", without, "names")
    options = PairingOptions(languages_of(languages), encoding, sentences)
    decisions = Decisions(anyway=anyway, keeps_all=keep_all)
    paired = run(pair_files(paths, options, method, off, encoder, decisions))
    for line in paired.report():
        (log.info if line == paired.summary() else log.warning)(line)
    return paired.pairs()
