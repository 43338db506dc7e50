"""Numbers as each language writes them, from the Unicode locale data."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from icu4py.messageformat import MessageFormat

if TYPE_CHECKING:
    from babel import Locale

_SPACES = " \u00a0\u2009\u202f"
# No language has these for decimals, so they mark thousands wherever they are typed.
_ONLY_GROUPING = f"{_SPACES}'’٬"
DIGITS = re.compile(rf"\d{{1,3}}(?:[{_ONLY_GROUPING}]\d{{3}}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫٬．]\d+)*")
_QUANTITY = re.compile(
    rf"[-+−±]?[^\w\s.,]?(?:{DIGITS.pattern})(?:[-–](?:{DIGITS.pattern}))?(?:°[CF]?|[^\w.,])?"
)


@cache
def locale_of(language: str) -> "Locale | None":
    """Finds the locale data for a code, or else for its bare language."""
    from babel import Locale, UnknownLocaleError

    for code in (language.replace("-", "_"), re.split("[-_]", language)[0]):
        try:
            return Locale.parse(code)
        except (UnknownLocaleError, ValueError):
            continue
    return None


@cache
def separators(language: str) -> tuple[str, str] | None:
    """Gives a language's marks for thousands and for decimals, or None if it is not known."""
    symbols = locale.number_symbols["latn"] if (locale := locale_of(language)) else None
    return (symbols["group"], symbols["decimal"]) if symbols else None


@lru_cache(maxsize=1 << 14)
def value_of(digits: str, marks: tuple[str, str]) -> Decimal | None:
    """Reads a number with these marks for thousands and decimals. A version or a date has no value."""
    group, decimal = f"[{_ONLY_GROUPING}{marks[0]}]", f"[٫{marks[1].replace('.', '.．')}]"
    indian = rf"(?!0)\d\d?(?:{group}\d\d)+{group}\d{{3}}"
    whole = rf"\d+|(?!0)\d{{1,3}}(?:{group}\d{{3}})+|{indian}"
    if not (match := re.fullmatch(rf"({whole})(?:{decimal}(\d+))?", digits)):
        return None
    return Decimal(f"{re.sub(group, '', match[1])}.{match[2] or 0}")


def spelt(number: int, language: str, rules: str = "") -> str:
    """Writes a number in words, by ICU's usual rules or by others."""
    locale = str(locale_of(language) or "en")
    return str(MessageFormat(f"{{n,spellout{rules}}}", locale).format({"n": number})).replace("\u00ad", "")


def respelled(token: str, source: str, target: str) -> str:
    """Gives a quantity, or a range of two, the target language's marks. Anything else stays as it is."""
    old, new = separators(source), separators(target)
    if not old or not new or old == new or not _QUANTITY.fullmatch(token):
        return token
    if any(value_of(each, old) is None or re.match(r"0\d", each) for each in DIGITS.findall(token)):
        return token
    changes = dict.fromkeys(old[0] + _ONLY_GROUPING[:-1], new[0]) | {old[1]: new[1]}
    return DIGITS.sub(lambda match: match[0].translate(str.maketrans(changes)), token)
