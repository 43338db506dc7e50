"""A project is a corpus and the values of its slots: inputs that the user gives, and stages built from them.

Projects are immutable, so a job works on its own snapshot. A product remembers the inputs that it was
built from, and is out of date exactly while they differ from the project's.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.text import Bitext
from explorer.engine.steps import Steps
from explorer.project.memory import check_job, loaded_sample

T = TypeVar("T")

_SAVING = 15e6  # bytes; arrays are packed a few at a time

DECLARED: dict[str, "Slot"] = {}  # those of the modules imported so far, by name


@dataclass(frozen=True, eq=False)
class Input(Generic[T]):
    name: str  # its key in the project file
    type: Any
    default: T

    def __post_init__(self) -> None:
        DECLARED.setdefault(self.name, self)


@dataclass(frozen=True, eq=False)
class Stage(Generic[T]):
    name: str  # its key in the project file
    type: Any
    title: str  # completes "Build the …"
    needs: Callable[["Project"], Sequence["Slot"]]
    build: Callable[["Project"], Steps[T]]
    derived: bool = False  # quick to build, so it is not saved, and is rebuilt without asking
    # Whether a product holds work of the user's, which building it again would not bring back.
    is_work: Callable[[T], bool] = lambda product: False
    # Gives a stored product back what is not stored with it.
    opened: Callable[["Project", T], T] = lambda project, product: product
    # Estimates the bytes at the peak of building it for some of the corpus, and the bytes that it then keeps.
    footprint: Callable[["Project", Bitext], tuple[float, float]] = lambda project, bitext: (0, 0)

    def __post_init__(self) -> None:
        DECLARED.setdefault(self.name, self)


Slot = Input[Any] | Stage[Any]


class Status(Enum):
    READY = "ready"
    OUT_OF_DATE = "out of date"
    NOT_BUILT = "not built"


@dataclass(frozen=True, eq=False)
class Built:
    stage: Stage[Any]
    product: Any
    basis: Mapping[Input[Any], Any] | None  # None where only the fact that it is out of date was kept


@dataclass(frozen=True, eq=False)
class Project:
    corpus: Corpus
    inputs: Mapping[Input[Any], Any] = field(default_factory=dict)
    products: Mapping[Stage[Any], Built] = field(default_factory=dict)
    # The stamp of each file as it was last read or written. All versions of a project share this one dict.
    files: dict[Path, str] = field(default_factory=dict)

    @overload
    def get(self, slot: Input[T]) -> T: ...
    @overload
    def get(self, slot: Stage[T]) -> T | None: ...
    def get(self, slot: Slot) -> Any:
        """An input, or a stage's product, which may be out of date or missing."""
        if isinstance(slot, Input):
            return self.inputs.get(slot, slot.default)
        return self.products[slot].product if slot in self.products else None

    def __getitem__(self, slot: Input[T] | Stage[T]) -> T:
        """Like `get`, where the stage is known to be built."""
        value: T = self.get(slot) if isinstance(slot, Input) else self.products[slot].product
        return value

    def with_input(self, slot: Input[T], value: T) -> "Project":
        return replace(self, inputs={**self.inputs, slot: value})

    def with_built(self, built: Built) -> "Project":
        return replace(self, products={**self.products, built.stage: built})

    def built(self, stage: Stage[T], product: T) -> Built:
        """Records that a product was made from this project's inputs."""
        return Built(stage, product, self.basis(stage))

    def basis(self, stage: Stage[Any]) -> dict[Input[Any], Any]:
        """Every input that a stage depends on, however indirectly."""
        basis: dict[Input[Any], Any] = {}
        for slot in stage.needs(self):
            basis |= {slot: self[slot]} if isinstance(slot, Input) else self.basis(slot)
        return basis

    def status(self, stage: Stage[Any]) -> Status:
        if stage not in self.products:
            return Status.NOT_BUILT
        return Status.READY if self.products[stage].basis == self.basis(stage) else Status.OUT_OF_DATE

    @property
    def out_of_date(self) -> list[Stage[Any]]:
        """The stages that only the user's say-so will rebuild."""
        return [s for s in self.products if not s.derived and self.status(s) is Status.OUT_OF_DATE]

    def outdated_work(self) -> dict[Stage[Any], Built]:
        """Gives the products that hold the user's work, marked out of date, to keep beside another corpus."""
        products = {stage: each.product for stage, each in self.products.items()}
        return {stage: Built(stage, made, None) for stage, made in products.items() if stage.is_work(made)}

    def to_build(self, *stages: Stage[Any]) -> list[Stage[Any]]:
        """What must be built, in order, for these stages to be ready."""
        order: list[Stage[Any]] = []
        for stage in stages:
            if self.status(stage) is not Status.READY:
                order += [*self.to_build(*(s for s in stage.needs(self) if isinstance(s, Stage))), stage]
        return list(dict.fromkeys(order))

    def memory_to_build(self, *stages: Stage[Any], pairs: int | None = None) -> int:
        """Estimates the peak bytes of building these stages, beside those that are built, and of saving."""
        bitext, held = loaded_sample(self.corpus, pairs)
        peak = held = held + sum(stage.footprint(self, bitext)[1] for stage in self.products)
        for building, kept in (stage.footprint(self, bitext) for stage in self.to_build(*stages)):
            peak, held = max(peak, held + building), held + kept
        return int(max(peak, held + _SAVING))

    def check_memory(self, *stages: Stage[Any]) -> None:
        """Refuses a build whose last stage would not fit, before its first one starts."""
        if titles := [stage.title for stage in self.to_build(*stages) if not stage.derived]:
            job = f"Building the {' and the '.join(titles)} for {len(self.corpus):,} pairs"
            check_job(job, len(self.corpus), lambda pairs: self.memory_to_build(*stages, pairs=pairs))

    def build(self, *stages: Stage[Any]) -> Steps["Project"]:
        """Brings stages up to date, and yields each `Built` as soon as it exists."""
        self.check_memory(*stages)
        project = self
        for stage in self.to_build(*stages):
            built = project.built(stage, (yield from stage.build(project)))
            project = project.with_built(built)
            yield built
        return project
