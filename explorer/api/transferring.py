"""Carries tags or labels over to a translation, as the command `transfer` does."""

from collections.abc import Iterable
from os import PathLike

from explorer.api.aligning import Aligner
from explorer.api.arguments import (
    FileName,
    Languages,
    Sentences,
    languages_of,
    listed,
    path_of,
    run,
    sides_of,
)
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.file_format import BIO_LABEL
from explorer.formats.corpus.findings import ReadOptions
from explorer.formats.corpus.rewriting import write_packed
from explorer.project.alignment.encoder import fetch_encoder
from explorer.project.transfer import Transfer, Transferred


def transfer(
    source: Sentences,
    target: Sentences | None = None,
    *,
    labels: Iterable[Iterable[str]] | None = None,
    aligner: Aligner | None = None,
    encoder: bool | str = False,
    languages: Languages | None = None,
    output: FileName | None = None,
) -> list[Transferred]:
    """Carries the tags of the source's lines over to the target's, or the BIO `labels` of its tokens.

    Paths are read as the command reads them, and then `output` gets what it prints.
    Without an `aligner`, one is trained on this text.
    """
    if not isinstance(aligner, Aligner | None):
        raise InputError("aligner must come from Aligner.train or Aligner.load.")
    trained = aligner.trained if aligner else None
    job = Transfer(trained, run(fetch_encoder(encoder)), languages_of(languages) or ("", ""))
    if isinstance(source, PathLike) and isinstance(target, PathLike | None) and labels is None:
        paths = [path_of(each) for each in (source, target) if each]
        results, data = run(job.of_files(paths, ReadOptions(languages)))
        if output:
            write_packed(path_of(output), data)
        return results
    if output:
        raise InputError("output is for text that was given as files.")
    sides = sides_of(source, target)
    if any(isinstance(side[0], str) != (labels is None) for side in sides):
        raise InputError("Give lines with tags, or else lists of tokens and the source's labels.")
    if labels is None:
        return run(job.of_tags(list(zip(*sides, strict=True))))
    given = [listed("labels", each, "labels for each sentence") for each in listed("labels", labels, "lists")]
    are_labels = all(BIO_LABEL.fullmatch(str(label)) for each in given for label in each)
    if not are_labels or [*map(len, given)] != [*map(len, sides[0])]:
        raise InputError("labels must give each of the source's tokens one such as O, B-PER or I-PER.")
    return run(job.of_labels(sides[0], given, sides[1]))
