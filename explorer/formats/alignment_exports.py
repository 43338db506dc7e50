"""What an alignment gives besides its links, as lines of text."""

from collections.abc import Iterator
from itertools import pairwise

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.lexicon import word_table
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.settings import Direction
from explorer.engine.corpus.corpus import Corpus
from explorer.formats.moses.escaping import escape


def lexicon_lines(model: Model) -> Iterator[str]:
    """Writes source, target and p(target | source), with each word's likeliest translations first."""
    table, (sources, targets) = word_table(model, Direction.FORWARD, minimum=0), model.vocabularies
    for source, (start, stop) in zip(sources.words, pairwise(table.offsets.tolist()), strict=True):
        translations = targets.decode(table.words[start:stop])
        row = zip(translations, table.probabilities[start:stop].tolist(), strict=True)
        yield from (f"{source}\t{target}\t{probability:.6g}" for target, probability in row)


def probability_lines(alignment: Alignment) -> Iterator[str]:
    """Writes a line for each pair, with `i-j:p` for every candidate link."""
    for pair, (start, stop) in enumerate(pairwise(alignment.candidates.offsets.tolist())):
        links = zip(alignment.candidates[pair], alignment.probabilities[start:stop].tolist(), strict=True)
        yield " ".join(f"{i}-{j}:{probability:.4f}" for (i, j), probability in links)


def offset_lines(corpus: Corpus, links: Links) -> Iterator[str]:
    """Writes a line for each pair, with `start:stop-start:stop` in characters for every link."""
    for pair in range(len(corpus)):
        source, target = corpus.source.spans(pair), corpus.target.spans(pair)
        yield " ".join("{}:{}-{}:{}".format(*source[i], *target[j]) for i, j in links[pair])


def score_lines(alignment: Alignment) -> Iterator[str]:
    return (f"{score:.4f}" for score in alignment.scores.tolist())


def token_lines(corpus: Corpus) -> Iterator[str]:
    """Writes the tokens that links count, in fast_align's format, with any ||| among them escaped."""
    for pair in range(len(corpus)):
        sides = (" ".join(side.tokens.words(pair)) for side in (corpus.source, corpus.target))
        yield " ||| ".join(side.replace("|||", escape("|||")) for side in sides).strip(" ")
