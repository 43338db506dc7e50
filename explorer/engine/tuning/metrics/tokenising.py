"""A metric's words are chosen here: by the language where it is known, and else by the references' script."""

from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache

import regex

from explorer.engine.corpus.languages import base_language
from explorer.engine.corpus.text import Text
from explorer.engine.tuning.metrics.metric import Metric


class Tokenising(Enum):
    """The values are sacrebleu's names for them."""

    AT_SPACES = "none"
    WORDS = "13a"
    CHINESE = "zh"
    CHARACTERS = "char"


_BY_LANGUAGE = {
    **dict.fromkeys(("zh", "cmn", "yue", "wuu", "lzh"), Tokenising.CHINESE),
    **dict.fromkeys(("ja", "th", "lo", "km", "my", "bo", "dz", "ii"), Tokenising.CHARACTERS),
}
_HAN, _KANA = r"\p{Han}", r"\p{Hiragana}\p{Katakana}"
_ALPHABETS = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}\p{Yi}"  # that leave no spaces between words
_UNSPACED = _HAN + _KANA + _ALPHABETS
_SAMPLE = 100_000  # characters


def choose_tokenising(references: list[str], tokenized: bool, language: str) -> Tokenising:
    """Says how to find the words. Text that still lacks spaces between its words is never taken as tokens."""
    text = "\n".join(references)[:_SAMPLE]
    han, kana, others = (
        len(regex.findall(rf"(?=\p{{L}})[{script}]", text)) for script in (_HAN, _KANA, _ALPHABETS)
    )
    is_unspaced = han + kana + others > len(regex.findall(rf"[^\P{{L}}{_UNSPACED}]+", text))
    if tokenized:
        # Few words have more than 3 Chinese or Japanese characters, or 6 letters of the other scripts.
        least_words = (han + kana) / 3 + others / 6
        is_split = len(regex.findall(rf"[{_UNSPACED}]\S*", text)) >= least_words
        if is_split or not is_unspaced:
            return Tokenising.AT_SPACES
    elif language:
        return _BY_LANGUAGE.get(base_language(language), Tokenising.WORDS)
    if not is_unspaced:
        return Tokenising.WORDS
    return Tokenising.CHINESE if han > 10 * (kana + others) else Tokenising.CHARACTERS


def words_of(lines: Iterable[str], tokenising: Tokenising, metric: Metric) -> Text:
    """Splits lines into the words that BLEU or TER counts."""
    spaced = _tokenizer(tokenising, metric)
    if tokenising is Tokenising.CHINESE:
        return Text.of(spaced(line).split() for line in lines)
    runs = Text.of(map(str.split, lines))
    if tokenising is Tokenising.AT_SPACES or (tokenising is Tokenising.WORDS and metric is Metric.TER):
        return runs
    # 13a never looks across a space, so each distinct run between spaces is tokenised only once.
    by_letter = tokenising is Tokenising.CHARACTERS
    split = (run if by_letter else spaced(run).split() for run in runs.vocabulary.words)
    pieces = Text.of(split).select(runs.ids)
    return Text(pieces.vocabulary, pieces.ids, pieces.offsets[runs.offsets])


@cache
def _tokenizer(tokenising: Tokenising, metric: Metric) -> Callable[[str], str]:
    """sacrebleu is imported late, since every command that opens a project would wait for it."""
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
    from sacrebleu.tokenizers.tokenizer_ter import TercomTokenizer
    from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

    if tokenising is not Tokenising.CHINESE:
        return Tokenizer13a()
    return TercomTokenizer(normalized=True, asian_support=True) if metric is Metric.TER else TokenizerZh()
