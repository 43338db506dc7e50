"""Runs every check on a corpus, and keeps the faults that explain each suspect pair best."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from explorer.engine.alignment.settings import MAX_LENGTH, AlignmentSettings
from explorer.engine.alignment.training import train
from explorer.engine.checks.carried import carried_faults, encoding_faults
from explorer.engine.checks.consistency import Glossary, glossary_faults, repeat_faults
from explorer.engine.checks.evidence import Sentences
from explorer.engine.checks.faults import ROLES, Checks, Fault, FaultKind, PluralForm, arguable, log_odds_of
from explorer.engine.checks.language import language_faults
from explorer.engine.checks.meaning import Translations, drift_faults, meaning_faults
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.steps import Progress, Steps, as_part

_ALIGNING = AlignmentSettings(one_to_many=False, evidence=False)  # One link is enough to answer a word.
_LEAST_LINK = 0.1  # A weak link counts too, if other pairs bear it out.
_EMPTY = log_odds_of(0.99)
_REPEATS = FaultKind.DUPLICATE, FaultKind.CONFLICT


def check_corpus(
    corpus: Corpus,
    glossary: Glossary = (),
    awaiting: Collection[int] = (),
    plural_forms: Iterable[PluralForm] = (),
) -> Steps[Checks]:
    """Checks every pair. An empty side is no fault in those that are `awaiting` a translator."""
    forms, excused = {form.pair: form for form in plural_forms}, set(awaiting)
    # Each distinct pair is checked once, so that repeats do not vouch for each other.
    seen: dict[object, int] = {}
    firsts = {
        pair: seen.setdefault((corpus.lines(pair), pair in forms and replace(forms[pair], pair=0)), pair)
        for pair in _filled(corpus)
    }
    distinct = list(seen.values())
    del seen
    faults, drifted = (yield from _wording_faults(corpus, distinct)) if distinct else ([], [])
    yield Progress("Checking: numbers, placeholders and terms", 0.9)
    by_pair = Checks.of(corpus, [*faults, *_exact_faults(corpus, distinct, glossary, forms)]).faults
    explained = {fault.pair for fault in drifted}
    found = [
        replace(fault, pair=pair)
        for pair, first in firsts.items()
        for fault in by_pair.get(first, ())
        if pair not in explained or fault.kind not in (FaultKind.UNRELATED, FaultKind.CUT_SHORT)
    ]
    found += [fault for fault in _empty_faults(corpus) if fault.pair not in excused]
    return Checks.of(corpus, [*found, *drifted, *repeat_faults(corpus, firsts, forms)])


def rechecked(
    checks: Checks,
    edits: Mapping[int, tuple[str, str]],
    glossary: Glossary = (),
    plural_forms: Iterable[PluralForm] = (),
) -> Checks:
    """Gives the checks with some pairs retyped. Only those that need no model are run again."""
    if not edits:
        return checks
    corpus, forms = checks.corpus.retyped(edits), {form.pair: form for form in plural_forms}
    filled = _filled(corpus)
    found = [fault for faults in checks.faults.values() for fault in faults]
    found = [fault for fault in found if fault.pair not in edits and fault.kind not in _REPEATS]
    found += [fault for fault in _empty_faults(corpus) if fault.pair in edits]
    found += _exact_faults(corpus, [pair for pair in filled if pair in edits], glossary, forms)
    return Checks.of(corpus, [*found, *repeat_faults(corpus, filled, forms)])


def _filled(corpus: Corpus) -> list[int]:
    return list(np.flatnonzero(corpus.lengths.min(axis=0)).tolist())


def _empty_faults(corpus: Corpus) -> Iterator[Fault]:
    is_empty = corpus.lengths == 0  # (2, pairs)
    for pair in np.flatnonzero(is_empty.sum(axis=0) == 1).tolist():
        yield Fault(pair, FaultKind.EMPTY, _EMPTY, f"there is no {ROLES[int(is_empty[:, pair].argmax())]}")


def _exact_faults(
    corpus: Corpus, pairs: list[int], glossary: Glossary, forms: Mapping[int, PluralForm]
) -> Iterator[Fault]:
    """Runs the checks that need no model."""
    yield from carried_faults(corpus, pairs, forms)
    yield from encoding_faults(corpus, pairs)
    yield from glossary_faults(corpus, pairs, glossary)


def _wording_faults(corpus: Corpus, pairs: list[int]) -> Steps[tuple[list[Fault], list[Fault]]]:
    """Runs the statistical checks. Gives the faults of these pairs, and of any that have drifted."""
    yield Progress("Checking: languages", 0)
    is_alike, faults, language = language_faults(corpus, pairs)
    is_short = corpus.lengths.max(axis=0)[pairs] <= MAX_LENGTH
    if not (aligned := np.compress(is_short & ~is_alike, pairs).tolist()):
        return [*faults, *language], []
    training = as_part(train(corpus.bitext.select(aligned), _ALIGNING), "Checking: aligning", 0.1, 0.8)
    links = (yield from training).links(threshold=_LEAST_LINK)
    sides = [Sentences(side, aligned) for side in corpus.sides]
    translations = Translations(sides, links)
    del links  # Memory is at its peak here.
    yield Progress("Checking: meanings", 0.85)
    meaning = list(meaning_faults(sides, translations))
    drifted = drift_faults(corpus, [fault.pair for fault in meaning], translations)
    return [*faults, *_explained(language, meaning)], list(drifted)


def _explained(language: list[Fault], meaning: list[Fault]) -> Iterator[Fault]:
    """Gives a pair one of the two faults. The language is surely wrong only if the meaning is too."""
    odds = {fault.pair: fault.log_odds for fault in meaning}
    clear = {fault.pair for fault in language if fault.log_odds > 0}
    yield from (fault for fault in meaning if fault.pair not in clear)
    for fault in language:
        if fault.pair not in odds:
            yield replace(fault, log_odds=arguable(fault.log_odds))
        elif fault.pair in clear:
            yield replace(fault, log_odds=max(fault.log_odds, odds[fault.pair]))
        else:
            yield fault
