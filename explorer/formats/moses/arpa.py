"""Language models in the ARPA format, which KenLM, SRILM and Moses use."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from explorer.engine.arrays import Int64, offsets_of
from explorer.engine.corpus.text import Vocabulary
from explorer.engine.errors import InputError
from explorer.engine.language_model.model import MARKERS, NEVER, NO_CONTEXT, UNKNOWN_WORD, LanguageModel
from explorer.engine.steps import Progress, Steps
from explorer.formats.moses.escaping import escape, unescape, unescaped
from explorer.formats.text import line_error, stream_blocks

_ESCAPED = "# Words are escaped as Moses's tokeniser escapes them."
# In files without that note, a word that looks like a marker has one more backslash before it.
_LIKE_MARKER = re.compile(r"\\*(?:<unk>|</?s>)", re.IGNORECASE)
_PROMISE = re.compile(r"ngram\s+(\d{1,3})\s*=\s*(\d{1,18})")
_ENTROPY = re.compile(r"# entropy=(\d{1,2}(?:\.\d+)?) nats a word")
_HEADING = re.compile(r"\\(\d{1,3})-grams:")


def arpa_lines(model: LanguageModel) -> Iterator[str]:
    """Escapes the words as the phrase table does, so that none looks like a marker either."""
    spellings = [*MARKERS, *map(escape, model.vocabulary.words)]
    sizes = np.diff(model.offsets).tolist()
    yield f"# entropy={model.entropy:.17g} nats a word"  # The default length of translations follows it.
    yield _ESCAPED
    yield "\\data\\"
    yield from (f"ngram {n + 1}={size}" for n, size in enumerate(sizes))
    texts = spellings
    for n in range(model.order):
        level = slice(*model.offsets[n : n + 2])
        if n:
            contexts, words = model.contexts[level] - model.offsets[n - 1], model.words[level].tolist()
            texts = [f"{texts[c]} {spellings[w]}" for c, w in zip(contexts.tolist(), words, strict=True)]
        yield from ("", f"\\{n + 1}-grams:")
        logs, backoffs = model.log_probabilities[level].tolist(), model.backoffs[level].tolist()
        for p, text, backoff in zip(logs, texts, backoffs, strict=True):
            yield f"{p:.9g}\t{text}\t{backoff:.9g}" if backoff else f"{p:.9g}\t{text}"
    yield from ("", "\\end\\")


class _Section:
    def __init__(self) -> None:
        self.words = array("i")  # n to an n-gram
        self.numbers = array("f")  # log probability and back-off of each
        self.lines = array("q")


def read_arpa(path: Path) -> Steps[LanguageModel]:
    index = {"<UNK>": UNKNOWN_WORD} | {marker: n for n, marker in enumerate(MARKERS)}
    promised: dict[int, int] = {}
    sections: list[_Section] = []
    ended, is_escaped, entropy = False, False, None
    for block in stream_blocks(path):
        yield Progress("Reading the language model", block.fraction)
        for number, raw in enumerate(block.lines, block.first):
            line = raw.strip(" \t")
            if not line or ended:
                continue
            if line == "\\end\\":
                ended = True
            elif line[0] == "\\" and (heading := _HEADING.fullmatch(line)):
                if int(heading[1]) != len(sections) + 1:
                    raise line_error(path, number, f"the {len(sections) + 1}-grams should come next.")
                sections.append(_Section())
            elif sections:
                _read_ngram(path, number, line, len(sections), sections[-1], index)
            elif promise := _PROMISE.fullmatch(line):
                promised[int(promise[1])] = int(promise[2])
            elif noted := _ENTROPY.fullmatch(line):
                entropy = float(noted[1])
            elif line == _ESCAPED:
                is_escaped = True
    if not sections or not sections[0].lines:
        raise InputError(f"{path}: is not an ARPA language model: it lists no 1-grams.")
    for order, count in promised.items():
        if count != (found := len(sections[order - 1].lines) if 0 < order <= len(sections) else 0):
            raise InputError(f"{path}: promises {count:,} {order}-grams, and has {found:,}.")
    if not ended:
        raise InputError(f"{path}: is cut short: it has no \\end\\ line.")
    words = [
        unescape(w) if is_escaped else w[1:] if w[0] == "\\" and _LIKE_MARKER.fullmatch(w) else w
        for w in list(index)[len(MARKERS) + 1 :]
    ]
    # Only the files written here note an entropy. Others' may have been trained on Moses's escaped text.
    if entropy is None and len(set(plain := unescaped(words))) == len(words):
        words = plain
    model = yield from _model(path, Vocabulary(words), sections)
    return model if entropy is None else replace(model, entropy=entropy)


def _read_ngram(
    path: Path, number: int, line: str, order: int, section: _Section, index: dict[str, int]
) -> None:
    fields = list(filter(None, line.replace("\t", " ").split(" ")))
    try:
        first, *backoff = map(float, fields[:1] + fields[order + 1 :])
        if len(fields) <= order or len(backoff) > 1 or not first <= 0 or not sum(backoff) < -NEVER:
            raise ValueError
    except ValueError:
        cause = f"should hold a log probability, {order} word{'s' * (order > 1)} and perhaps a back-off."
        raise line_error(path, number, cause) from None
    if order == 1:
        index.setdefault(fields[1], len(index) - 1)
    try:
        section.words.extend([index[word] for word in fields[1 : order + 1]])
    except KeyError as error:
        raise line_error(path, number, f"“{error.args[0]}” is not among the 1-grams.") from None
    section.numbers.extend((max(first, NEVER), max(sum(backoff), NEVER)))
    section.lines.append(number)


def _model(path: Path, vocabulary: Vocabulary, sections: list[_Section]) -> Steps[LanguageModel]:
    size = len(vocabulary) + len(MARKERS)
    unigrams = np.asarray(sections[0].numbers).reshape(-1, 2)
    # A marker that the file lacks is as likely as its rarest word, so that it does not drown other scores.
    rarest = unigrams[unigrams[:, 0] > NEVER, 0].min(initial=0)
    numbers = [np.tile(np.array([rarest, 0], np.float32), (size, 1))]
    numbers[0][np.asarray(sections[0].words)] = unigrams
    keys: list[Int64] = [np.arange(size)]  # of each length, sorted: the context's position × size + the word
    for order, section in enumerate(sections[1:], 2):
        yield Progress("Sorting the language model", order / len(sections))
        words = np.asarray(section.words, np.int64).reshape(-1, order)
        key = words[:, 0]
        for n in range(1, order):
            found = np.searchsorted(keys[n - 1], key)
            if len(lost := np.flatnonzero(np.append(keys[n - 1], -1)[found] != key)):
                cause = f"its first {n} words are not among the {n}-grams."
                raise line_error(path, section.lines[lost[0]], cause)
            key = found * size + words[:, n]
        distinct, rows = np.unique(key, return_index=True)
        keys.append(distinct)
        numbers.append(np.asarray(section.numbers, np.float32).reshape(-1, 2)[rows])
    numbers[-1][:, 1] = 0
    offsets = offsets_of([len(level) for level in keys])
    contexts = [level // size + start for level, start in zip(keys, [NO_CONTEXT, *offsets[:-2]], strict=True)]
    log_probabilities, backoffs = np.concatenate(numbers).T.copy()
    last_words = (np.concatenate(keys) % size).astype(np.int32)
    all_contexts = np.concatenate(contexts, dtype=np.int32)
    return LanguageModel(vocabulary, offsets, all_contexts, last_words, log_probabilities, backoffs)
