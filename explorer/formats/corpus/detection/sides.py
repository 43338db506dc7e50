"""Chooses the source and the target among a table's columns, a memory's languages or several files."""

import glob
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from explorer.engine.corpus.languages import (
    base_language,
    language_name,
    same_language,
    script_of,
    standard_code,
)
from explorer.engine.errors import InputError
from explorer.formats.corpus.detection.headings import heading_of_file, named_columns

_BOTH_SIDES = {"tsv", "csv", "tmx", "po", "xlf", "xliff", "zip"}  # suffixes of files that need no partner


class SideCandidate(NamedTuple):
    """Something that could be a side. Users know it as a column, whatever the format."""

    name: str
    language: str = ""


def sides_by_name(path: object, columns: list[SideCandidate], names: tuple[str, str]) -> tuple[int, int]:
    """Finds the two columns that the user named, by heading or by number from 1."""
    known = {c.name.casefold(): n for n, c in reversed([*enumerate(columns)]) if not c.name.isdigit()}
    known |= {str(n + 1): n for n in range(len(columns))}
    if unknown := [name for name in names if name.casefold() not in known]:
        raise InputError(f"{path}: has no column “{unknown[0]}”. It has {_listing(columns)}.")
    source, target = (known[name.casefold()] for name in names)
    if source == target:
        raise InputError(f"{path}: the source and the target must be different columns.")
    return source, target


def sides_by_language(
    path: object, columns: list[SideCandidate], wanted: tuple[str, str], usual: Sequence[int]
) -> tuple[int, int]:
    """Finds the columns in the wanted languages, which may be empty, or else takes the usual ones."""
    names = [column.name for column in columns]
    if wanted[0] != wanted[1] and all(code and names.count(code) == 1 for code in wanted):
        return names.index(wanted[0]), names.index(wanted[1])
    sources, targets = (in_language([column.language for column in columns], code) for code in wanted)
    if len(sources) == len(targets) == 1 and sources != targets:
        return sources[0], targets[0]
    for order in ((usual[0], usual[1]), (usual[1], usual[0])) if len(usual) == 2 else ():
        sides = zip(order, (sources, targets), wanted, strict=True)
        if all(n in matches or not code or not columns[n].language for n, matches, code in sides):
            return order
    languages = [column.language for column in columns if column.language]
    for code, matches in zip(wanted, (sources, targets), strict=True):
        if languages and code and not matches:
            name = language_name(code) + f" ({code})" * (code != base_language(code))
            raise InputError(f"{path}: has no {name}. It has {_listing(columns)}.")
    option = "--langs" if len(set(languages)) == len(languages) > 2 else "--columns"
    raise InputError(
        f"{path}: it is not clear which columns are the source and the target. "
        f"It has {_listing(columns)}. Choose two (on the command line, with {option})."
    )


def in_language(codes: list[str], wanted: str) -> list[int]:
    """Finds the codes that best match one: itself, then its script, then any that leave the script open."""
    wanted = standard_code(wanted) or wanted
    related = {n: code for n, code in enumerate(codes) if code and same_language(code, wanted)}
    if exact := [n for n, code in related.items() if code.lower() == wanted.lower()]:
        return exact
    if wanted == base_language(wanted):
        return list(related)
    alike = [n for n, code in related.items() if script_of(code) == script_of(wanted)]
    return alike or [n for n, code in related.items() if code == base_language(code)]


def with_partner(paths: Sequence[Path]) -> list[Path]:
    """Adds train.fr to a lone train.en, if exactly one file beside it differs only in its language."""
    parts = paths[0].name.split(".") if len(paths) == 1 else []
    if not parts or _BOTH_SIDES.intersection(parts[1:]):
        return list(paths)
    partners = [
        other
        for other in paths[0].parent.glob(f"{glob.escape(parts[0])}.*")
        if len(others := other.name.split(".")) == len(parts)
        and sum(a != b for a, b in zip(parts, others, strict=True)) == 1
        and named_columns([heading_of_file(paths[0].name), heading_of_file(other.name)])
    ]
    return [*paths, *partners] if len(partners) == 1 else list(paths)


def in_order(paths: Sequence[Path], languages: tuple[str, str] | None) -> list[Path]:
    """Puts the source first, if the names of two files say that it is second."""
    if len(paths) != 2:
        return list(paths)
    first, second = (heading_of_file(path.name) for path in paths)
    source, target = languages or ("", "")
    by_language = same_language(first.language, target) and same_language(second.language, source)
    is_reversed = (by_language and not same_language(source, target)) or second.role == "source"
    return list(paths[::-1] if is_reversed else paths)


def _listing(columns: list[SideCandidate]) -> str:
    names = [f"{n} “{column.name[:40]}”" for n, column in enumerate(columns[:12], 1)]
    return ", ".join(names) + (", …" if len(columns) > 12 else "")
