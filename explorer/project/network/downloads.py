"""Public corpora and dictionaries, downloaded into the user's cache."""

import re
import zipfile
from collections.abc import Mapping
from contextlib import closing
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from explorer.engine.corpus.languages import base_language, known_languages, language_code, language_name
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.formats.text import MAX_SIZE, stream_chunks
from explorer.formats.writing import replacing
from explorer.project.network.web import body, host_of, request

_OPUS = "https://object.pouta.csc.fi"
_OPUS_CREDIT = "Distributed by OPUS (Jörg Tiedemann, 2012: Parallel Data, Tools and Interfaces in OPUS)."
_EUROPARL_LANGUAGES = "bg cs da de el en es et fi fr hu it lt lv nl pl pt ro sk sl sv"
_WIKTIONARY = (
    "https://raw.githubusercontent.com/open-dsl-dict/wiktionary-dict/74c2c11f3398606ef334dd6d0d3ecb9555a44faf"
)
_FROM_ENGLISH = "ar bg ca cs da de el es fa fi fr he hi hu id it ja ko ms nl no pl pt ro ru sh sv tr vi zh"
_INTO_ENGLISH = "es fi fr it pt"
_ONLY_AS_DSL = ("en-fi", "en-fr", "en-ru", "it-en")
_WIKTIONARY_CODES = {"ar": "arb", "zh": "cmn"}  # in its files' names
# Tatoeba names a macrolanguage's standard member, and Wiktionary puts some members under their macrolanguage.
_TATOEBA_MEMBERS = {"zh": "cmn", "fa": "pes", "ms": "zsm", "sw": "swh", "ne": "npi", "no": "nb", "fil": "tl"}
_TATOEBA_MEMBERS |= {"cr": "crk", "ff": "fuv", "iu": "ike", "kr": "knc", "kv": "kpv"}
_TATOEBA_ALSO = ("kmr", "fuc")  # These members have files of their own, beside those of ku and ff.
_WIKTIONARY_MACROLANGUAGES = {"nb": "no", "nn": "no", "bs": "sh", "hr": "sh", "sr": "sh"}


class Collection(Enum):
    TATOEBA = "tatoeba"
    EUROPARL = "europarl"
    WIKTIONARY = "wiktionary"


class Offer(NamedTuple):
    title: str
    description: str
    licence: str
    credit: str
    languages: tuple[str, ...] = ()  # empty where it has nearly all
    filed_under: Mapping[str, str] = {}  # languages that it has by another code


OFFERS = {
    Collection.TATOEBA: Offer(
        "Tatoeba",
        "Short, everyday sentences with their translations. A good first corpus.",
        "CC BY 2.0 FR",
        f"Tatoeba's volunteers. {_OPUS_CREDIT}",
        filed_under=_TATOEBA_MEMBERS,
    ),
    Collection.EUROPARL: Offer(
        "Europarl",
        "Debates of the European Parliament: long sentences, and up to about two million pairs.",
        "Not stated. See statmt.org/europarl and the notes in the download.",
        f"Philipp Koehn, from the European Parliament's proceedings. {_OPUS_CREDIT}",
        tuple(_EUROPARL_LANGUAGES.split()),
    ),
    Collection.WIKTIONARY: Offer(
        "Wiktionary",
        "A dictionary between English and another language, with parts of speech and genders.",
        "CC BY-SA 3.0, or the GNU Free Documentation License",
        "The English Wiktionary's editors. Extracted by Matthias Buchmeier in 2015.",
        ("en", *_FROM_ENGLISH.split()),
        _WIKTIONARY_MACROLANGUAGES,
    ),
}


class Download(NamedTuple):
    title: str
    address: str
    path: Path  # in the cache


def cache_folder() -> Path:
    return user_cache_path("alignment-explorer", appauthor=False) / "data"


def languages_of(collection: Collection) -> dict[str, str]:
    offer = OFFERS[collection]
    offered = {*offer.languages, *offer.filed_under} if offer.languages else known_languages().keys() - {"sh"}
    return {code: name for code, name in known_languages().items() if code in offered}


def plan_download(collection: Collection, source: str, target: str) -> Download:
    """Says what would be fetched, without using the network."""
    title, filed_under = OFFERS[collection].title, OFFERS[collection].filed_under
    codes = [_offered_code(collection, language) for language in (source, target)]
    first, second = (filed_under.get(code, code) for code in codes)
    if first == second:
        raise InputError("Choose two different languages.")
    if collection is Collection.WIKTIONARY:
        address = _wiktionary_address(first, second)
        name = address.rpartition("/")[2]
    else:
        pair = "-".join(sorted((first, second)))
        version = "v2023-04-12" if collection is Collection.TATOEBA else "v8"
        address, name = f"{_OPUS}/OPUS-{title}/{version}/moses/{pair}.txt.zip", f"{title}.{pair}.zip"
    return Download(f"{title}, {'–'.join(map(language_name, codes))}", address, cache_folder() / name)


def download_size(download: Download) -> Steps[str]:
    """Asks the server, without downloading."""
    with (yield from request("HEAD", download.address, title=download.title)) as reply:
        return describe_size(_length(reply.headers))


def describe_size(size: int) -> str:
    return f"{max(size / 1e6, 0.1):,.1f} MB" if size else "not stated by the server"


def fetch(download: Download) -> Steps[Path]:
    """Downloads a file, unless the cache has it whole. Only a complete and sound file enters the cache."""
    if download.path.is_file() and _is_sound(download.path):
        return download.path
    host = host_of(download.address)
    reply = yield from request("GET", download.address, title=download.title)
    with reply, replacing(download.path) as draft:
        draft.parent.mkdir(parents=True, exist_ok=True)
        size = _length(reply.headers)
        task = f"Downloading {describe_size(size)}" if size else "Downloading"
        with draft.open("wb") as file, closing(body(reply, host, MAX_SIZE)) as pieces:
            for piece in pieces:
                file.write(piece)
                yield Progress(task, min(1.0, reply.raw.tell() / size) if size else 0.0)
        if not _is_sound(draft):
            raise InputError(
                f"{host} sent something other than {download.title}, such as an error page or only a part. "
                "If this network has a sign-in page, sign in and try again."
            )
    return download.path


def _length(headers: Mapping[str, str]) -> int:
    return int(length) if (length := headers.get("Content-Length", "")).isdecimal() else 0


def _is_sound(path: Path) -> bool:
    if path.suffix == ".zip":
        return zipfile.is_zipfile(path)
    try:
        beginnings = [chunk.text[:1] for chunk in stream_chunks(path)]
    except InputError:
        return False
    return beginnings[:1] == ["#"]  # Both forms of the extracts begin with remarks.


def _offered_code(collection: Collection, language: str) -> str:
    code, typed = base_language(language_code(language) or ""), base_language(language.strip())
    if collection is Collection.TATOEBA:
        # Most of its languages have only a three-letter code, such as yue.
        if typed in _TATOEBA_ALSO or (not code and re.fullmatch("[a-z]{3}", typed)):
            return typed
        if code == "sh":
            raise InputError("Tatoeba keeps Bosnian, Croatian and Serbian apart. Choose bs, hr or sr.")
    if not code:
        raise InputError(f"“{language}” is not a language code, such as en or fr.")
    if code not in languages_of(collection):
        title, offered = OFFERS[collection].title, ", ".join(sorted(languages_of(collection)))
        raise InputError(f"{title} has no {language_name(code)}. It has {offered}.")
    return code


def _wiktionary_address(source: str, target: str) -> str:
    if "en" not in (source, target):
        raise InputError("Wiktionary's extracts have English on one side.")
    if source != "en" and source not in _INTO_ENGLISH.split():  # A dictionary serves in either direction.
        source, target = target, source
    pair = f"{source}-{_WIKTIONARY_CODES.get(target, target)}"
    folder, suffix = ("dsl/oneway", "dsl.dz") if pair in _ONLY_AS_DSL else ("src", "txt")
    return f"{_WIKTIONARY}/{folder}/{pair}-enwiktionary.{suffix}"
