"""Lines to tokens, and back."""

import unicodedata
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, repeat
from typing import Any

import regex

# Scripts that are written without spaces are split into characters, each with its marks.
_UNSPACED = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー]\p{M}*)",
)
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*")
_SPACED_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}&&\p{L}]+", regex.V1)
_QUOTE = regex.compile(r"""["„“”`]|(?<!\S)'+(?!\S)""")
_INVISIBLE = regex.compile("[\u00ad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CURLY_APOSTROPHE = regex.compile(r"(?<=\p{L})’(?=\p{L})")


@dataclass(frozen=True)
class Tokenizer:
    language: str = ""  # a code such as "en" or "pt-BR", or empty where it is not known
    tokenized: bool = False  # the text is tokens already, separated by spaces or tabs

    def split(self, line: str) -> list[str]:
        line = unicodedata.normalize("NFC", line)
        if self.tokenized:
            return list(filter(None, line.replace("\t", " ").split(" ")))
        language = self._base_language
        tokens = [token for run in line.replace("\u200b", " ").split() for token in _split_run(run, language)]
        # At the end of a line, a full stop is not an abbreviation's.
        if tokens and tokens[-1].endswith(".") and tokens[-1][:-1].isalpha():
            tokens[-1:] = [tokens[-1][:-1], "."]
        return tokens

    def join(self, tokens: list[str]) -> str:
        if self.tokenized:
            return " ".join(tokens)
        language = self._base_language
        if _QUOTE.search(" ".join(tokens)):  # Which way a quotation mark leans depends on the whole line.
            return _detokenize(tokens, language)
        return "".join(chain(tokens[:1], map(_spaced, tokens, tokens[1:], repeat(language))))

    @cached_property
    def _base_language(self) -> str:
        return self.language.replace("_", "-").partition("-")[0].lower() or "en"


def fold(word: str) -> str:
    """The form of a token that the models see."""
    return word.lower()


@lru_cache(maxsize=1 << 18)
def _split_run(run: str, language: str) -> tuple[str, ...]:
    """Splits what lies between spaces. Runs recur, so this is many times faster than going by lines."""
    run = _CURLY_APOSTROPHE.sub("'", _INVISIBLE.sub("", run))
    tokens: list[str] = []
    for piece in filter(None, _UNSPACED.split(run)):
        is_word = _WORD.fullmatch(piece)
        tokens += [piece] if is_word else _moses(language)[0].tokenize(piece, escape=False)
    return tuple(tokens)


@lru_cache(maxsize=1 << 18)
def _spaced(before: str, token: str, language: str) -> str:
    """A token with the space, if any, that it takes after another. Tuning joins thousands of near-copies."""
    if _SPACED_WORD.fullmatch(before) and _SPACED_WORD.fullmatch(token):
        return f" {token}"
    return token if _detokenize([before, token], language) == before + token else f" {token}"


def _detokenize(tokens: list[str], language: str) -> str:
    return str(_moses(language)[1].detokenize(tokens, unescape=False))


@cache
def _moses(language: str) -> tuple[Any, Any]:
    from sacremoses import MosesDetokenizer, MosesTokenizer  # slow to import, and `align` does without

    return MosesTokenizer(language), MosesDetokenizer(language)
