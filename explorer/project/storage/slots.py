"""Lists the inputs and stages that a project's file can hold, by their names in it."""

# ruff: noqa: F401 - Importing a module declares its slots.

from explorer.formats.stored.schema import PROJECT
from explorer.project import dictionaries, em, phrases, place, translation, tuning
from explorer.project.alignment import links, model, teaching
from explorer.project.cleaning import checks, edits, original, terms
from explorer.project.lessons import tuning_board
from explorer.project.state import DECLARED, Slot
from explorer.project.translation import language_model, lookup, steering
from explorer.project.tuning import imported_lists, phrase_trials

# If a slot moves to a module that is not imported above, this fails, so it cannot stop being saved.
SLOTS: dict[str, Slot] = {
    name: DECLARED[name] for name in sorted(PROJECT.values.fields.keys() - {"corpus", "out_of_date"})
}
