"""The examples of Zhang and Bills are a lesson: a tiny project that takes the paper's steps on them."""

from dataclasses import dataclass, replace

from explorer.engine.lookup.switches import BEYOND_THE_PAPER
from explorer.engine.steps import Steps
from explorer.formats.dictionaries.reading import read_dictionary
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.place import PLACE, Place
from explorer.project.resources import RESOURCES
from explorer.project.state import Project
from explorer.project.translation import SWITCHED_OFF, SYSTEM
from explorer.project.translation.lookup import INFLECTED_SEARCH

_FOLDER = RESOURCES / "lookup_examples"
_NAME = "Look-up's examples (model-written)"


@dataclass(frozen=True)
class Example:
    """An example is a sentence that shows one step of look-up."""

    title: str
    sentence: str
    gloss: str = ""  # where the paper starts the search, if our own gloss would be another
    is_ours: bool = False  # The paper has the step, but not this sentence.

    @property
    def credit(self) -> str:
        theirs = "step" if self.is_ours else "example"
        ours = "sentence, dictionary" if self.is_ours else "dictionary"
        return f"The {theirs} is Zhang and Bills'. The {ours} and scores are ours."


EXAMPLES = (
    Example("Chunking", "someone else"),
    Example("Adjective and noun", "useful organization"),
    Example("Retranslation", "the last election", "le élection durer"),
    Example("Insertion", "parliament is"),
    Example("Deletion", "the speaker wants to try"),
    Example("Conjugation", "the men walk", "les hommes marcher"),
    Example("Contraction (our sentence)", "the end of the debate on the election", is_ours=True),
)


def examples_project() -> Steps[Project]:
    """Opens on the first example in which the search has work to do."""
    imported = yield from import_corpus([_FOLDER / "pairs.tsv"], ImportOptions(tokenized=False))
    dictionary = yield from read_dictionary(_FOLDER / "dictionary.tsv", ("en", "fr"))
    project = Project(replace(imported.corpus, name=_NAME))
    general = replace(dictionary, name="The examples' dictionary", kind="general")
    project = project.with_input(DICTIONARIES, (general,))
    project = project.with_input(SYSTEM, "lookup").with_input(INFLECTED_SEARCH, True)
    project = project.with_input(SWITCHED_OFF, {"lookup": tuple(sorted(BEYOND_THE_PAPER))})
    first = next(example for example in EXAMPLES if example.gloss)
    return project.with_input(PLACE, Place(view="Decoder", sentence=first.sentence))


def examples_of(project: Project) -> tuple[Example, ...]:
    """Gives the examples if this project is their lesson."""
    return EXAMPLES if project[INFLECTED_SEARCH] else ()
