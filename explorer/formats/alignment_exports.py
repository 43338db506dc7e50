"""What an alignment gives besides its links, as lines of text."""

from collections.abc import Iterator
from itertools import pairwise

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.lexicon import word_table
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.settings import Direction
from explorer.engine.corpus.corpus import Corpus


def lexicon_lines(model: Model) -> Iterator[str]:
    """source, target and p(target | source), with tabs between; each word's likeliest translations first."""
    table, (sources, targets) = word_table(model, Direction.FORWARD, minimum=0), model.vocabularies
    for source, (start, stop) in zip(sources.words, pairwise(table.offsets.tolist()), strict=True):
        row = zip(
            targets.decode(table.words[start:stop]), table.probabilities[start:stop].tolist(), strict=True
        )
        yield from (f"{source}\t{target}\t{probability:.6g}" for target, probability in row)


def probability_lines(alignment: Alignment) -> Iterator[str]:
    """A line for each pair, with `i-j:p` for every candidate link."""
    for pair, (start, stop) in enumerate(pairwise(alignment.candidates.offsets.tolist())):
        links = zip(alignment.candidates[pair], alignment.probabilities[start:stop].tolist(), strict=True)
        yield " ".join(f"{i}-{j}:{probability:.4f}" for (i, j), probability in links)


def score_lines(alignment: Alignment) -> Iterator[str]:
    return (f"{score:.4f}" for score in alignment.scores.tolist())


def token_lines(corpus: Corpus) -> Iterator[str]:
    """The tokens that links count, in fast_align's format."""
    source, target = corpus.source.tokens, corpus.target.tokens
    return (" ".join([*source.words(pair), "|||", *target.words(pair)]) for pair in range(len(corpus)))
