"""Finds the tokens of a line: what is carried through by its patterns, and words by Unicode's rules."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import regex
from icu4py.breakers import WordBreaker

from explorer.engine.corpus.kinds import UNSPACED, TokenKind, carried_pattern, kind_of
from explorer.engine.corpus.spacing import ELIDING, join_tokens

Span = tuple[int, int]  # line[start:stop]

_INVISIBLE = re.compile("[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_MAY_HOLD_SPACES = re.compile(r"[<{`\\]|\[\[|\$\(|\d\s\d")
_SPACE = re.compile(r"\s")
_CHARACTER = regex.compile(rf"([{UNSPACED}]\p{{M}}*)")
_SPACED_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}\d]--[{UNSPACED}]]", regex.VERSION1)
_APOSTROPHE = regex.compile(r"(?<=[\p{Latin}\d]\p{M}*)['’](?=\p{Latin})")
_ENDING = regex.compile(r"['’]\p{Latin}{1,6}(?!\p{Latin})")
_ELISION = regex.compile(r"(?<!\p{L})\p{Latin}{1,6}['’]$")
_POSSESSIVE, _OPEN_QUOTE = re.compile("s['’] "), re.compile(r"(?<!\w)['‘`]\S")  # the boys' own
_RULE = re.compile(r"\.{200,}|-{200,}|\*{200,}")  # Joining so many marks one by one takes quadratic time.
_WITH_COLONS = ("fi", "sv")  # EU:ssa
_DOTLESS = ("tr", "az")
_GREEK_ACCENT = regex.compile(r"(?<=\p{Greek}\p{M}*)\u0301")
_INITIALS = regex.compile(r"\p{Lu}|\p{L}{1,2}(?:\.\p{L}{1,2})+")  # J, U.S, e.g
# The abbreviations whose full stop belongs to the word. Stored models rely on these.
_EVERYWHERE = "Dr Prof Mr Mrs Ms St cf vs"
_ABBREVIATIONS = {
    "en": "Messrs Rev Hon Gen Col Capt Lt Sgt Gov Sen Rep Mt Jr Sr Fig fig Vol vol p pp approx viz",
    "fr": "MM Mme Mlle Me Mgr Pr Ste av bd chap env ex fig p pp vol",
    "de": "Hr Fr Nr Abs Abb Art Bd Str Mio Mrd bzw ca evtl ggf inkl sog vgl d o s u v z",
    "es": "Sr Sra Srta Sres Dra Ud Uds Avda pág núm aprox",
    "pt": "Sr Sra Srta Dra Exmo Exma Av pág",
    "it": "Sig Dott Avv Ing On pag",
    "nl": "dhr mevr mr dr prof ir bijv blz nr ca",
    "pl": "dr prof mgr inż np tzw tj ul nr św",
    "cs": "Ing Mgr např tzv tj str sv",
    "ru": "г д е с т ул им проф стр рис см тов",
    "uk": "вул ім проф див",
    "el": "κ κα σελ βλ",
    "tr": "Doç Sn Av bkz örn",
}


class Token(NamedTuple):
    text: str  # composed, with plain apostrophes, no invisible marks, and any space made a no-break space
    start: int
    stop: int
    kind: TokenKind


@dataclass(frozen=True)
class Tokenizer:
    language: str = ""  # a code such as "en" or "pt-BR", or empty where it is not known
    tokenized: bool = False  # the text is tokens already, separated by spaces or tabs
    # Models stored in format 1 know unspaced scripts by the character, no classes, and one rule for case.
    version: int = 2

    def split(self, line: str) -> list[str]:
        line = unicodedata.normalize("NFC", line)
        if self.tokenized:
            return list(filter(None, line.replace("\t", " ").split(" ")))
        if not line.isascii():
            line = _INVISIBLE.sub("", line).replace("\u200b", " ")
        tokens: list[str] = []
        for n, piece in enumerate(_around_spaced(line) if _MAY_HOLD_SPACES.search(line) else [line]):
            if n % 2:
                tokens.append(_SPACE.sub("\u00a0", piece))
            else:
                runs = map(_split_run, piece.split(), repeat(self.base_language), repeat(self.version))
                tokens += chain.from_iterable(runs)
        if self.base_language == "en" and _POSSESSIVE.search(line) and not _OPEN_QUOTE.search(line):
            tokens = re.sub(r"(?<=[a-z]s) ['’](?= \w)", "'", " ".join(tokens)).split(" ")
        # At the end of a line, a full stop is not an abbreviation's.
        if tokens and tokens[-1].endswith(".") and tokens[-1][:-1].isalpha():
            tokens[-1:] = [tokens[-1][:-1], "."]
        return tokens

    def tokens(self, line: str) -> list[Token]:
        """Gives the same tokens as `split`, each with its span of the line and its kind."""
        texts = self.split(line)
        spans = spans_of(texts, line)
        return [Token(text, *span, kind_of(text)) for text, span in zip(texts, spans, strict=True)]

    def join(self, tokens: Sequence[str]) -> str:
        return " ".join(tokens) if self.tokenized else join_tokens(tokens, self.base_language)

    def fold(self, token: str) -> str:
        """Puts a token in lower case, by the language's own rules."""
        if self.base_language in _DOTLESS and self.version > 1:
            token = token.replace("İ", "i").replace("I", "ı")
        return token.lower()

    def upper(self, word: str) -> str:
        """Puts a word in capitals, by the language's own rules: Greek ones have no accents."""
        if self.base_language in _DOTLESS:
            word = word.replace("i", "İ")
        return unicodedata.normalize("NFC", _GREEK_ACCENT.sub("", unicodedata.normalize("NFD", word)).upper())

    def capitalised(self, word: str) -> str:
        if self.base_language == "nl" and word.startswith("ij"):
            return f"IJ{word[2:]}"
        return (self.upper(word[:1]) if self.base_language in _DOTLESS else word[:1].title()) + word[1:]

    def classed(self, token: str) -> str:
        """Gives what the translation models see: a carried token's class, or else the token folded."""
        if token.isalpha() or self.version == 1 or not kind_of(token).is_carried:
            return self.fold(token)
        return kind_of(token).symbol

    @cached_property
    def base_language(self) -> str:
        return self.language.replace("_", "-").partition("-")[0].lower() or "en"


def fold(word: str) -> str:
    """Puts a word in lower case, where its language is not known."""
    return word.lower()


def is_listed_abbreviation(word: str, language: str) -> bool:
    return word in f"{_EVERYWHERE} {_ABBREVIATIONS.get(language, '')}".split()


def is_abbreviation(word: str, language: str) -> bool:
    """Tells whether a word keeps the full stop that follows it in its token."""
    is_initial = bool(_INITIALS.fullmatch(word)) and (word, language) != ("I", "en")
    return is_initial or is_listed_abbreviation(word, language)


def spans_of(tokens: Sequence[str], line: str) -> list[Span]:
    """Finds where the tokens of a line stand in it. This is quick, so spans are never stored."""
    spans, at = [], 0
    for token in tokens:
        at += line.startswith(" ", at)
        while at < len(line) and line[at] != token[:1] and not _bare(line[at]):
            at += 1
        start = at
        if line.startswith(token, at):
            at += len(token)
        else:  # It was typed in another form, such as with combining accents.
            size = len(_bare(token))
            while size > 0 and at < len(line):
                size -= len(_bare(line[at]))
                at += 1
        spans.append((start, at))
    return spans


def _bare(text: str) -> str:
    """Leaves what every form of some text has in common."""
    shown = _INVISIBLE.sub("", unicodedata.normalize("NFD", text))
    return "".join(each for each in shown if each > " " and each != "\u200b" and not each.isspace())


def _around_spaced(line: str) -> Iterator[str]:
    """Yields other text and a carried token that has spaces in it, by turns."""
    at = 0
    for match in carried_pattern().finditer(line):
        if _SPACE.search(match[0]):
            yield from (line[at : match.start()], match[0])
            at = match.end()
    yield line[at:]


@lru_cache(maxsize=1 << 18)
def _split_run(run: str, language: str, version: int) -> tuple[str, ...]:
    """Splits what lies between spaces. Runs recur, so this is many times faster than going by lines."""
    word = run[:-1] if len(run) > 2 and run[-1] in ",;:!?" else run
    if word.isalpha() and max(word) < "\u0e00":  # Thai is the first script to have no spaces.
        return (word, run[-1]) if word != run else (run,)
    tokens: list[str] = []
    at = 0
    for match in (*carried_pattern().finditer(run), None):
        piece = run[at : match.start() if match else None]
        if at and (ending := _ENDING.match(piece)):  # 1990's
            tokens.append(f"'{ending[0][1:]}")
            piece = piece[ending.end() :]
        elision = _ELISION.search(piece) if match and language in ELIDING else None  # l'%s
        for part in _CHARACTER.split(piece) if version == 1 else [piece]:
            tokens += _words(part, language)
        if elision and len(tokens) > 1:
            tokens[-2:] = [f"{tokens[-2]}'"]
        if match:
            tokens.append(match[0])
            at = match.end()
    return tuple(tokens)


def _words(text: str, language: str) -> list[str]:
    """Finds Unicode's words, with a compound kept whole and a clitic split off: e-mail, l' eau, Tom 's."""
    words: list[str] = []  # ICU chooses a dictionary by the script, whatever the locale.
    for part in re.split(f"({_RULE.pattern}|_+{'' if language in _WITH_COLONS else '|:'})", text):
        is_whole = len(part) <= 1 or _RULE.match(part)
        for word in filter(None, [part]) if is_whole else WordBreaker(part, "en"):
            last = words[-1] if words else " "
            is_hyphen = last == "-" and len(words) > 1
            if is_hyphen and _SPACED_WORD.match(words[-2][-1]) and _SPACED_WORD.match(word):
                words[-2:] = [f"{words[-2]}-{word}"]
            elif (word in ".-*" and last[0] == word) or (word == "." and is_abbreviation(last, language)):
                words[-1] += word
            else:
                words.append(word)
    apart = "' " if language in ELIDING else " '"
    return [piece for word in words for piece in _APOSTROPHE.sub(apart, word).split(" ")]
