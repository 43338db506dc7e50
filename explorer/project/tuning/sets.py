"""Only some of a set's pairs are fit to tune on or to judge by. The rest are left out, and reported."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.errors import InputError
from explorer.engine.steps import Remark
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.project.alignment.model import EXCLUDED
from explorer.project.state import Project

MOST_PAIRS = 10_000  # Their candidates take about 2 GB.
MOST_TOKENS = 250
ENOUGH_PAIRS = 50  # Fewer will do only if they are at least half of those given.
_SAMPLE = 1000  # training pairs


@dataclass(frozen=True, eq=False)
class UsablePairs:
    """The user's set stays whole, and `rows` picks the pairs that take part."""

    corpus: Corpus
    references: Sequence[list[str]]  # (references, all pairs)
    rows: list[int]
    left_out: tuple[Remark, ...] = ()

    @property
    def sources(self) -> list[str]:
        return [self.corpus.source.lines[row] for row in self.rows]

    @property
    def are_enough(self) -> bool:
        return len(self.rows) >= max(1, min(ENOUGH_PAIRS, len(self.corpus) / 2))

    def scorer(self, metric: Metric) -> Scorer:
        references = [[lines[row] for row in self.rows] for lines in self.references]
        return Scorer(metric, references, self.corpus.target.tokenizer.tokenized, self.corpus.target.language)

    def without(self, rows: Collection[int], reason: str) -> "UsablePairs":
        kept = [row for row in self.rows if row not in rows]
        if not (count := len(self.rows) - len(kept)):
            return self
        told = Remark(f"{_name(self.corpus)}: left out {count:,} of {len(self.corpus):,} pairs, {reason}.")
        return replace(self, rows=kept, left_out=(*self.left_out, told))


def usable_pairs(project: Project, corpus: Corpus, more_references: Sequence[list[str]] = ()) -> UsablePairs:
    """Leaves out the pairs that would mislead tuning, and refuses the set if too few remain."""
    if len(corpus) > MOST_PAIRS:
        limit = f"tuning takes up to {MOST_PAIRS:,}. About 1,000 are enough."
        raise InputError(f"{_name(corpus)} has {len(corpus):,} pairs, and {limit}")
    references = [corpus.target.lines, *more_references]
    for lines in references:
        if len(lines) != len(corpus):
            raise InputError(f"There are {len(corpus):,} sentences and {len(lines):,} further references.")
        _refuse_copies(project.corpus, corpus, lines)
    lengths = corpus.lengths.T.tolist()
    pairs = UsablePairs(corpus, references, list(range(len(corpus))))
    pairs = pairs.without({n for n, both in enumerate(lengths) if not min(both)}, "for an empty side")
    overlong = {n for n, both in enumerate(lengths) if max(both) > MOST_TOKENS}
    for tokens in (map(corpus.target.tokenizer.split, lines) for lines in more_references):
        overlong |= {n for n, each in enumerate(tokens) if len(each) > MOST_TOKENS}
    pairs = pairs.without(overlong, f"for having over {MOST_TOKENS} tokens on a side")
    # A system knows its training pairs by heart, so weights tuned on them suit no other text.
    seen = rows_also_in(pairs, project.corpus, set(project[EXCLUDED]))
    pairs = pairs.without(seen, "for being in the training corpus")
    if not pairs.are_enough:
        remain = f"Too few pairs remain ({len(pairs.rows):,}): give a set of a few hundred others."
        raise InputError(" ".join([*(each.message for each in pairs.left_out), remain]))
    return pairs


def held_out_pairs(project: Project, corpus: Corpus, development: Corpus | None) -> UsablePairs:
    """Also leaves out the pairs that are tuned on. If too few remain then, none is scored."""
    pairs = usable_pairs(project, corpus)
    if development is not None:
        pairs = pairs.without(rows_also_in(pairs, development), "for being in the development set")
    return pairs if pairs.are_enough else pairs.without(set(pairs.rows), "for being too few to judge by")


def references_for(new: Corpus, old: Corpus | None, references: Sequence[list[str]]) -> tuple[list[str], ...]:
    """Carries further references over to a new set, if the old set had all its source sentences."""
    wanted, had = (list(map(_plain, each.source.lines)) if each else [] for each in (new, old))
    if wanted == had:
        return tuple(references)
    rows = {source: row for row, source in enumerate(had)}
    if not rows.keys() >= set(wanted):
        return ()
    return tuple([lines[rows[source]] for source in wanted] for lines in references)


def _refuse_copies(training: Corpus, corpus: Corpus, references: list[str]) -> None:
    """Names and numbers may stay as they are, and so may most lines of a task such as mending spelling."""
    spread = slice(None, None, len(training) // _SAMPLE + 1)
    usual = _share_of_copies(training.source.lines[spread], training.target.lines[spread])
    if _share_of_copies(corpus.source.lines, references) > (1 + usual) / 2:
        raise InputError(
            f"{_name(corpus)}: most of the references are copies of their source sentences, not translations."
        )


def _share_of_copies(sources: list[str], targets: list[str]) -> float:
    pairs = [(_plain(source), _plain(target)) for source, target in zip(sources, targets, strict=True)]
    return sum(source == target != "" for source, target in pairs) / max(sum(map(all, pairs)), 1)


def rows_also_in(pairs: UsablePairs, other: Corpus, ignored: Collection[int] = ()) -> set[int]:
    sources = list(map(_plain, pairs.corpus.source.lines))
    wanted = set(sources)
    shared = {
        (source, _plain(other.target.lines[row]))
        for row, source in enumerate(map(_plain, other.source.lines))
        if source in wanted and row not in ignored
    }
    return {n for n in pairs.rows if any((sources[n], _plain(r[n])) in shared for r in pairs.references)}


def _plain(line: str) -> str:
    """Lines that differ only in case, spacing or the form of a character become the same."""
    return "".join(unicodedata.normalize("NFKC", line).casefold().split()).replace("’", "'")


def _name(corpus: Corpus) -> str:
    return corpus.name or "The set"
