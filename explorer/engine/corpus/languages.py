"""Language codes, their names and their direction of writing, from the Unicode locale data."""

import re
import unicodedata
from functools import cache, lru_cache

from explorer.engine.corpus.corpus import Corpus

_CODE = re.compile(r"([a-z]{2,3})((?:[-_](?:[a-z]{4}|[a-z]{2}|\d{3})){0,2})", re.IGNORECASE)
# Their codes are believed where two letters might be anything, and their names for themselves are known.
WIDELY_USED = (
    *("ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "he", "hi", "hr", "hu"),
    *("it", "ja", "ko", "lt", "lv", "nl", "pl", "pt", "ro", "ru", "sk", "sv", "th", "tr", "uk", "vi", "zh"),
)
# Every language is recognised by its name in these.
_NAMING = ("en", "fr", "de", "es", "it", "pt", "nl", "ru", "zh", "ja")
# Collections file these languages under either code.
_WIDER = {"nb": "no", "nn": "no", "sr": "sh", "hr": "sh", "bs": "sh", "cmn": "zh", "fuv": "ff", "crk": "cr"}
_WIDER |= {"fil": "tl"}
_RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


def base_language(code: str) -> str:
    """Drops the script and the region: pt for pt-BR."""
    return code.replace("_", "-").partition("-")[0].lower()


def same_language(first: str, second: str) -> bool:
    """Tells whether two codes name one language, or a language and the wider one that it belongs to."""
    first, second = base_language(first), base_language(second)
    return first in (second, _WIDER.get(second)) or second == _WIDER.get(first)


def codes_of(language: str) -> set[str]:
    """Returns every code that is the same language as this one."""
    return {code for code in (language, *_WIDER, *_WIDER.values()) if same_language(code, language)}


def region_of(code: str) -> str:
    """Returns the region that a code names, if any: BR for pt-BR."""
    return next((tag.upper() for tag in re.split("[-_]", code)[1:] if len(tag) < 4), "")


def language_name(code: str) -> str:
    """Returns the English name, or the code itself where that is not known."""
    return _names("en").get(base_language(code), code) if code else ""


def side_names(source: str, target: str) -> tuple[str, str]:
    """Returns two labels that are never empty and never the same."""
    first, second = language_name(source) or "Source", language_name(target) or "Target"
    if first != second:
        return first, second
    marks = (source, target) if source != target else ("source", "target")
    return f"{first} ({marks[0]})", f"{second} ({marks[1]})"


def corpus_names(corpus: Corpus) -> tuple[str, str]:
    return side_names(*corpus.languages)


def is_right_to_left(code: str, text: str = "") -> bool:
    """Tells the direction of writing. Where the language is not known, most of the text's letters decide."""
    if code and (script := script_of(code)):
        return script in _RIGHT_TO_LEFT_SCRIPTS
    kinds = [unicodedata.bidirectional(character) for character in text[:500]]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def language_code(text: str, in_english: bool = False) -> str | None:
    """Finds the code that a code or a name stands for: fr for FR, fra, French and français."""
    name = text.strip().casefold()
    code = standard_code(text) or _codes_by_name(("en",), ()).get(name)
    return code if code or in_english else _codes_by_name(_NAMING, WIDELY_USED).get(name)


@lru_cache(maxsize=1024)
def standard_code(text: str) -> str | None:
    """Spells a language code in the standard way, as pt-BR for por_br, or gives None if it is not one.

    Only languages with a two-letter code count, since nearly any three letters are some language's.
    """
    if not (match := _CODE.fullmatch(text.strip())) or match[1].lower() == "src":  # once Sardinian
        return None
    base = match[1].lower()
    if base not in _languages():
        base = base_language(_locale_data("language_aliases").get(base, ""))
    subtags = [tag.title() if len(tag) == 4 else tag.upper() for tag in re.split("[-_]", match[2])[1:]]
    return "-".join([base, *subtags]) if base in _languages() else None


def with_script(code: str, text: str) -> str:
    """Adds the script to a guessed language, where the text is not in the usual one: zh-Hant, or sr-Latn."""
    if code == "zh":  # Each script's old encoding lacks the other's characters.
        simplified, traditional = (len(text.encode(each, "ignore")) for each in ("gb2312", "big5"))
        return "zh-Hant" if traditional > simplified else code
    is_latin = len(re.findall("[a-z]", text)) > len(re.findall("[\u0430-\u045f]", text))
    return f"{code}-Latn" if is_latin and code in ("sr", "kk") else code


def known_languages() -> dict[str, str]:
    """Returns every language's name by its code, in order of name."""
    return dict(sorted(_languages().items(), key=lambda language: language[1]))


@cache
def _languages() -> dict[str, str]:
    return {code: name for code, name in _names("en").items() if len(code) == 2}


@cache
def _codes_by_name(naming: tuple[str, ...], self_naming: tuple[str, ...]) -> dict[str, str]:
    own = {code: _names(code)[code] for code in self_naming}
    listed = (each for names in (own, *map(_names, reversed(naming))) for each in names.items())
    return {name.casefold(): code for code, name in listed if code in _languages()}


@lru_cache(maxsize=1024)
def script_of(code: str) -> str:
    """Returns the script that a code names, or else the usual one: Hant for zh-Hant and for zh-TW."""
    usual = _locale_data("likely_subtags")
    likely = usual.get(f"{base_language(code)}_{region_of(code)}") or usual.get(base_language(code), "")
    return next((tag.title() for tag in re.split("[-_]", f"{code}-{likely}") if len(tag) == 4), "")


@cache
def _names(language: str) -> dict[str, str]:
    from babel import localedata

    return dict(localedata.load(language)["languages"])


@cache
def _locale_data(key: str) -> dict[str, str]:
    from babel.core import get_global

    return dict(get_global(key))  # type: ignore[arg-type]
