"""Training takes a bitext to its links: it cuts it into blocks, runs EM on them, and reads the links off.

`models/refinements/refined_em.py` is the same loop in plain numpy.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.compiled.blocks import PairBlock, blocks_of, copy_rows, over_blocks, usable
from explorer.engine.alignment.compiled.linking import UNLINKED, Linked, link
from explorer.engine.alignment.history import History
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models.refinements.counts import thinned
from explorer.engine.alignment.second_pass.network import SecondPass
from explorer.engine.alignment.settings import (
    DEFAULT_THRESHOLD,
    MAX_ITERATIONS,
    MAX_LENGTH,
    AlignmentSettings,
)
from explorer.engine.arrays import Bool, Float64
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Remark, Steps, as_part

LITTLE_EVIDENCE = (
    "Few of these words come together in other pairs, so many links are guesses from word order, and "
    "their probabilities are low. It would help to add more pairs, to use a model that was saved "
    "from a larger corpus, or to use the encoder."
)
_MANY_GUESSES = 0.5  # of the links


def train(
    bitext: Bitext,
    settings: AlignmentSettings,
    threads: int | None = None,
    earlier: Alignment | None = None,
    excluded: Sequence[int] = (),
    corrections: tuple[Correction, ...] = (),
    advises: bool = True,  # whether to remark that the corpus is too small
) -> Steps[Alignment]:
    """Trains both directions by EM, and links every pair. `excluded` pairs teach it nothing.

    It goes on from an `earlier` alignment of this bitext, if that differs only in having fewer iterations.
    """
    if not 1 <= settings.iterations <= MAX_ITERATIONS:
        raise InputError(f"The number of iterations must be from 1 to {MAX_ITERATIONS}.")
    trained = training_pairs(bitext, settings, excluded)
    corrections = tuple(each for each in corrections if settings.constraints and trained[each.pair])
    if earlier and not _continues(earlier, bitext, settings, trained):
        earlier = None
    resumed = earlier if earlier and earlier.corrections == corrections else None
    if resumed and resumed.settings == settings:
        return resumed

    run, unconstrained = partial(History, bitext, settings, trained, threads=threads, budget=0), None
    if corrections and earlier and earlier.settings == settings:
        unconstrained = earlier.unconstrained or earlier.model
    elif corrections:
        unconstrained = yield from run().after(settings.total_iterations, "Aligning without the corrections")

    yield Progress("Aligning", 0)
    history, last = run(corrections), settings.total_iterations
    if resumed:
        history.resume(replace(resumed.model, settings=settings), resumed.perplexity)
    share = 1 - 1 / (last - (resumed.settings.total_iterations if resumed else 0) + 1)
    model = yield from as_part(history.after(last), "Aligning", 0, share)

    others = blocks_of(bitext, np.flatnonzero(usable(bitext) & ~trained), model.words)
    linking = _link(SecondPass(model), history.blocks + others, len(bitext), threads)
    alignment, log_likelihoods, guesses = yield from as_part(linking, "Aligning: links", share, 1)
    if advises and guesses > _MANY_GUESSES * np.count_nonzero(alignment.probabilities >= DEFAULT_THRESHOLD):
        yield Remark(LITTLE_EVIDENCE)
    history.note_likelihood(last, np.sum(log_likelihoods[: len(history.blocks)], axis=0))
    measured = replace(alignment, perplexity=(yield from history.perplexity()), trained=trained)
    return replace(measured, corrections=corrections, unconstrained=unconstrained, bitext=bitext)


def introduced(model: Model, bitext: Bitext) -> tuple[Model, Bitext]:
    """Gives the model for a text's words, and the text in that model's ids."""
    model = model.for_text(bitext.source.vocabulary, bitext.target.vocabulary)
    source, target = (
        Text(vocabulary, vocabulary.encode(text.vocabulary.words)[text.ids], text.offsets)
        for text, vocabulary in zip((bitext.source, bitext.target), model.vocabularies, strict=True)
    )
    return model, Bitext(source, target)


def link_pairs(
    second: SecondPass, bitext: Bitext, pairs: ArrayLike | None = None, threads: int | None = None
) -> Steps[Alignment]:
    """Links all the pairs of a text that has the model's ids, or some, and leaves the others' rows empty."""
    used = usable(bitext)
    if pairs is not None:
        used &= np.bincount(np.asarray(pairs, np.int64), minlength=len(used)) > 0
    blocks = blocks_of(bitext, np.flatnonzero(used), second.model.words)
    return (yield from _link(second, blocks, len(bitext), threads))[0]


def training_pairs(bitext: Bitext, settings: AlignmentSettings, excluded: Sequence[int]) -> Bool:
    """Marks the pairs that the model learns from."""
    kept = usable(bitext)
    if not kept.any():
        raise InputError(f"There is nothing to align: no pair has 1 to {MAX_LENGTH:,} words on both sides.")
    kept[list(excluded)] = False
    if not kept.any():
        raise InputError("There is nothing to learn from: every pair is excluded. Include some again.")
    return thinned(bitext, kept) if settings.thinning else kept


def _continues(earlier: Alignment, bitext: Bitext, settings: AlignmentSettings, trained: Bool) -> bool:
    return (
        earlier.is_reproducible
        and earlier.settings.iterations <= settings.iterations
        and replace(earlier.settings, iterations=settings.iterations) == settings
        and np.array_equal(earlier.trained, trained)
        and (earlier.bitext is None or earlier.bitext is bitext)
    )


def _link(
    second: SecondPass, blocks: list[PairBlock], size: int, threads: int | None
) -> Steps[tuple[Alignment, list[Float64], int]]:
    """Links some blocks of a corpus. Also gives each one's log-likelihoods, and counts the guesses."""
    parts: list[Linked] = []
    for block, part in zip(blocks, over_blocks(partial(link, second), blocks, threads), strict=True):
        parts.append(part)
        block.release(for_good=True)  # The results need the room.
        yield Progress("Aligning", len(parts) / len(blocks))
    fields: dict[str, Any] = dict(zip(Linked._fields, zip(*parts, UNLINKED, strict=True), strict=True))
    del parts
    pairs = np.concatenate([np.zeros(0, np.int64), *(block.pairs for block in blocks)])
    rows, links = np.full(size, len(pairs)), []
    rows[pairs] = np.arange(len(pairs))
    for name in ("forward", "reverse", "candidates"):
        joined = Links.joined(fields.pop(name))  # It goes once it is copied: a large corpus needs the room.
        cells, offsets = copy_rows(joined.cells, joined.offsets, rows)
        links.append(Links(cells.view(np.int16).reshape(-1, 2), offsets))
        yield Progress("Aligning", 1)
    # These lie as the candidates do, which were joined last.
    probabilities = copy_rows(np.concatenate(fields.pop("probabilities")), joined.offsets, rows)[0]
    scores, model, used = np.concatenate(fields["scores"])[rows], second.model, rows < len(pairs)
    results = links[0], links[1], links[2], probabilities.view(np.float32), scores
    alignment = Alignment(model.settings, model, np.zeros((0, 2)), used, np.zeros_like(used), *results)
    return alignment, fields["log_likelihoods"], sum(fields["guesses"])
