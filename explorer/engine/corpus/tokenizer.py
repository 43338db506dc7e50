"""Lines to tokens, and back."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any

import regex

from explorer.engine.corpus.spacing import UNSPACED, join_tokens

# What must stay in one piece to come through translation as it was typed.
_WHOLE = regex.compile(
    rf"""(
      {UNSPACED}
    | \b (?: https?:// | www\. ) [!-~]* [A-Za-z0-9/]
    | (?<! [\w.+-] ) [\w.+-]{{1,64}} @ [A-Za-z0-9-]+ (?: \. [A-Za-z0-9-]+ )+
    | (?<! \d ) \d\d? (?: : \d\d )+ (?! \d )                                       # 3:30
    | </? [A-Za-z]\w* /?> | & \#? [A-Za-z0-9]+ ; | ^ = [A-Z]+ \( .* \)              # markup, formulas
    | (?<! \w ) % (?: \( \w+ \) | \d\$ )? [sdf] \b | [%$]? \{{ \w* \}}              # placeholders
    | (?<! \w ) [A-Za-z0-9]+ (?: _ [A-Za-z0-9]+ )+ \b
    )""",
    regex.VERBOSE,
)
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*")
_INVISIBLE = regex.compile("[\u00ad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_CURLY_APOSTROPHE = regex.compile(r"(?<=\p{L})’(?=\p{L})")
_LOOSE_APOSTROPHE = regex.compile(r"(?<=\p{L} ') (?=\p{L})")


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

    def join(self, tokens: Sequence[str]) -> str:
        return " ".join(tokens) if self.tokenized else join_tokens(tokens, self._base_language)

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
    for n, piece in enumerate(_WHOLE.split(run)):
        if n % 2 or _WORD.fullmatch(piece):
            tokens.append(piece)
        elif piece:
            # Where Moses has no rule for an apostrophe inside a word, it goes with what follows: geht 's.
            spaced = _moses(language).tokenize(piece, escape=False, return_str=True)
            tokens += _LOOSE_APOSTROPHE.sub("", spaced).split()
    return tuple(tokens)


@cache
def _moses(language: str) -> Any:
    from sacremoses import MosesTokenizer  # slow to import, and `align` does without

    # The rules for Japanese and Chinese take seconds to load, and their characters are split already.
    return MosesTokenizer("en" if language in ("ja", "zh") else language)
