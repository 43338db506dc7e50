"""A switch turns one part of a method on or off. Each of our refinements of a paper is declared as one."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Switch:
    name: str  # in files and options
    explanation: str  # one line
    title: str = ""  # in the window; by default, the name
    is_usual: bool = True  # on in our method

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or self.name.replace("_", " ").capitalize())


def refinement(explanation: str, title: str = "", *, on: Any = True, usual: bool = True) -> Any:
    """Declares a field of a settings class as a switch. Off, it is False, or 0 where `on` is a number."""
    declared = {"switch": Switch("", explanation, title, usual), "on": on}
    return field(default=on if usual else type(on)(), metadata=declared)


def refinements_of(settings: Any) -> tuple[Switch, ...]:
    """Lists the switches that a settings class declares."""
    return tuple(replace(f.metadata["switch"], name=f.name) for f in fields(settings) if f.metadata)


def switched_on(settings: Any) -> frozenset[str]:
    return frozenset(f.name for f in fields(settings) if f.metadata and getattr(settings, f.name))


def with_only(settings: T, names: Collection[str]) -> T:
    """Switches these refinements on and the others off. With none, it gives the paper's method."""
    given: Any = settings
    on = {f.name: getattr(given, f.name) or f.metadata["on"] for f in fields(given) if f.metadata}
    changed: T = replace(given, **{name: v if name in names else type(v)() for name, v in on.items()})
    return changed
