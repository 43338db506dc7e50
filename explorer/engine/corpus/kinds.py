"""The kinds of token, and the patterns of those that are carried through translation as they were typed."""

from enum import StrEnum
from functools import cache, lru_cache

import regex


class TokenKind(StrEnum):
    WORD = "word"
    PUNCTUATION = "punctuation"
    MARKUP = "markup"
    PLACEHOLDER = "placeholder"
    ADDRESS = "address"  # a URL, a path, an e-mail address, a handle or a hashtag
    EMOJI = "emoji"
    NUMBER = "number"
    CODE = "code"  # an identifier, a file's name or a command's option

    @property
    def is_carried(self) -> bool:
        return self not in (TokenKind.WORD, TokenKind.PUNCTUATION)

    @property
    def symbol(self) -> str:
        """The one word that the translation models see for all tokens of this kind."""
        return f"⟨{self}⟩"


# The scripts that are written without spaces.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}ー"

_PARTS = {
    # These are words, since languages spell them differently: 3rd, 3e, 1990s.
    "ORDINAL": r"\d+ (?: st | nd | rd | th | s | e | er | re | [èe]re | [èe]me | [ºª] ) (?! LETTER )",
    # Words of these scripts, and Korean particles, touch a carried token without being part of it.
    "LETTER": rf"[[\p{{L}}\p{{M}}\p{{Nd}}_]--[{UNSPACED}\p{{Hangul}}\ufe0f\u20e3]]",
    "PREFIX": r"(?: [A-Z]+ | (?! mid | pre | post | top ) [A-Za-z]{1,5} ) -",  # UTF-8, covid-19
    "BRACES": r"\{ (?: [^{}]++ | \{ [^{}]*+ \} )*+ \}",  # Recursion would take quadratic time.
    "DIGIT": r"[\p{Nd}\p{No}]",
    "APART": r"""(?<! [^\s(\[>"'“‘«„=（，：、""" + UNSPACED + "] )",
    "PICTURE": r"(?: \p{Emoji_Presentation} | \p{Emoji} \ufe0f | [\p{Extended_Pictographic}--[©®™‼⁉↔]] )",
}
_PATTERNS = {
    TokenKind.MARKUP: r"""
          <!-- .{0,1000}? --> | <!\[CDATA\[ | \]\]> | <![A-Za-z] [^<>]{0,200} >
        | </? (?: [A-Za-z][\w:.-]*+ | \d+ )
          (?= \s* /?> | [^<>=]{1,200} = | [^<>]{1,200} /> )  # not <file name>
          (?: \s+ [\w:@.-]++ (?: \s*=\s* (?: "[^"]*" | '[^']*' | [^\s<>"']+ ) )? )* \s* /?>
        | \[ /? (?: [bius] | url | img | code | quote | color | size ) (?: = [^\]\s]+ )? \]
        | & \#? [A-Za-z0-9]+ ;
    """,
    TokenKind.PLACEHOLDER: r"""
          % [A-Z][A-Z_0-9]+ % | %% | %\#@ \w+ @  # Windows, Apple
        | (?<! \d ) % (?: \d+\$ )? [I'] (?: ll? | z )? [diu] (?! [a-z] )  # in the locale's digits or groups
        | (?! (?<= \d ) % [a-z]{3} ) % (?: \d+\$ | \( [\w.]+ \) | < \w+ > )?  # printf, but not 50%off
          (?: [-+\#0',]* (?= [\d.*] ) | [-+\#,]? )
          (?: \d+ | \* (?: \d+\$ )? )? (?: \. (?: \d+ | \* (?: \d+\$ )? ) )?
          (?: (?: hh? | ll? | [Lqjzt] | I64 ) [diouxXeEfgGcs] | t[A-Z] | L\d+ | [A-Za-z@] ) (?: %% )?
        | % \d+ (?: ! \w+ ! )?  # Qt, Windows
        | [$%\#@]? \{ (?: [^{}]++ | \{ (?: [^{}]++ | BRACES )*+ \} )*+ \}  # Python, .NET, ICU, Jinja
        | <% .{0,300}? %> | <\? .{0,300}? \?> | \[\[ [^\[\]]{1,100} \]\]
        | \$ \( [^()]{1,200} \) | \$ [A-Za-z_][A-Za-z0-9_]* (?: \. [a-z_][A-Za-z0-9_]* )* \$? | \$ [@*\#]
        | APART : [a-z_]{2,}+ (?! : ) | \\ [nrt] | \\u [0-9A-Fa-f]{4}
    """,
    TokenKind.ADDRESS: r"""
          (?: (?<! LETTER ) (?: [A-Za-z][A-Za-z0-9+]{1,15} :// | www\. | mailto: )
            | (?<! LETTER | [.@-] ) (?: [a-z0-9-]{1,63} \. ){1,8} [a-z]{2,12} (?: :\d+ )? (?= [/?] LETTER ) )
          (?: (?: LETTER | [!\#-&*-;=?@\\^|~] | \( [^\s()]* \) | \{ \w* \} | (?<= [/=] ) \w+ )*
              (?: LETTER | [/=] | \( [^\s()]* \) | \{ \w* \} | (?<= [/=] ) \w+ ) )
        | (?<! LETTER | [.+-] ) (?: LETTER | [.+-] ){1,64}+ @ (?: LETTER | - )+ (?: \. (?: LETTER | - )+ )+
        | (?: (?<! LETTER ) [A-Za-z] : | APART \\ | APART \.\.? | % [A-Z_]+ % ) \\
          (?: [\w.$()~-]+ (?: \s [A-Z(][\w.()-]* ){0,3} \\ )* (?: (?: LETTER | [.$~*-] )* (?: LETTER | \* ) )?
        | APART (?: ~ | \.\.? | \$[A-Z_]+ )?
          (?: / (?: LETTER | [.*+~-] | (?<= LETTER / ) \w+ )* (?: LETTER | \* ) )+ /?
        | (?<! LETTER | [./-] ) (?: (?: LETTER | [.-] )++ / )+
          (?: LETTER | - )+ (?: \. [a-z][a-z0-9]* )+ (?! LETTER )
        | (?<! LETTER ) (?: @ | \# (?! \d+ \b ) ) LETTER+ (?: [.@-] LETTER+ )* | (?<! \S ) [@\#] \p{L} \w*
    """,
    TokenKind.EMOJI: r"""
          (?= PICTURE | [\d\#*] \u20e3 ) \X | APART : [a-z_]{2,} : | (?<! \S ) [:;] -? [()DP] (?! \S )
    """,
    TokenKind.NUMBER: r"""
        (?<! LETTER ) (?: APART [-+−±] )? \p{Sc}? (?: APART \. )?
        (?> \d{1,3} (?: \s \d{3} )+ (?! \d ) | DIGIT+ ) (?> (?: [-–.,:/'’٫٬．] DIGIT+ )* )
        (?> (?: [eE] [-+]? \d+ | ° [CF]? )? ) (?! LETTER )
    """,
    TokenKind.CODE: r"""
          ` [^`'\s] [^`']{0,200} ` | ^ = [A-Z]+ \( \S* \)
        | APART --? [A-Za-z] (?<= --. | -. (?! LETTER ) ) [A-Za-z0-9_-]*
        | APART \*? (?: \. [a-z][a-z0-9_]+ )+ (?! LETTER )
        | (?<! LETTER ) (?! ORDINAL ) (?: APART [-+−±] (?= \d ) | \p{Sc} (?= \d ) )?
          (?= _* [A-Za-z0-9]+ (?: _+ [A-Za-z0-9] | :: \w | \(\) ) | LETTER*? DIGIT | PREFIX \d
            | [A-Za-z0-9-]{2,} \. [a-z] | [a-z] \. [a-z]{2} )
          (?: PREFIX (?= \d ) )? (?: LETTER | DIGIT )+
          (?: (?: \. (?= [a-z0-9_] ) | :: | (?<= \d ) [-,:] (?= \d ) | - (?= LETTER+ \. [a-z] ) ) LETTER+ )*
          (?: \(\) )?
    """,
}


@cache
def carried_pattern() -> regex.Pattern[str]:
    """Matches any carried token, in a group named for its kind. Compiling it would slow every start."""
    pattern = "|".join(f"(?P<{kind}> {kind.symbol} | {each} )" for kind, each in _PATTERNS.items())
    for name, part in _PARTS.items():
        pattern = pattern.replace(name, part)
    return regex.compile(pattern, regex.VERBOSE | regex.VERSION1)


@lru_cache(maxsize=1 << 16)
def kind_of(token: str) -> TokenKind:
    """Tells a token's kind from its text alone, so that kinds need not be stored."""
    if token.endswith(".") and token[:-1].isdecimal():  # an ordinal, in text that came tokenised
        return TokenKind.NUMBER
    if not token.isalpha() and (match := carried_pattern().fullmatch(token)):
        return next(kind for kind in _PATTERNS if match[kind.value])
    return TokenKind.WORD if any(map(str.isalnum, token)) else TokenKind.PUNCTUATION
