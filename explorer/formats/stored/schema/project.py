"""How a project's own state is stored, with the user's decisions in cleaning it."""

from explorer.formats.stored.field_types import (
    INT,
    STR,
    FieldType,
    Json,
    Maybe,
    Members,
    Record,
    Several,
    adding,
)

HOME_FILE = Maybe(
    Record(path=STR, stamp=STR, products=Several(STR))
)  # the file that recovered work belongs to

SLOTS: dict[str, FieldType] = {
    "place": Record(
        view=STR,
        pair=INT,
        cell=Maybe(Several(INT)),
        phrase=Maybe(Several(STR)),
        sentence=STR,
        candidate=STR,
        development_sentence=INT,
        page=STR,
    ).since(3, adding(page="")),
    "out_of_date": Several(STR),  # the products whose inputs have changed since they were built
    "kept": Several(INT),
    "edits": Several(Record(pair=INT, source=STR, target=STR)),
    "ticked_terms": Several(Several(STR)),
}


def outdated_by_exclusions(stored: dict[str, Json], members: Members) -> dict[str, Json]:
    """In version 1, these products had also learnt from the excluded pairs."""
    if not stored.get("excluded"):
        return stored
    learnt = {"alignment", "heuristic_table", "joint_model", "lookup_language_model", "tuning"}
    learnt |= set() if stored.get("ready_language_model") else {"language_model"}
    return stored | {"out_of_date": sorted({*stored.get("out_of_date", ()), *(learnt & stored.keys())})}


def without_encoder_opinion(stored: dict[str, Json], members: Members) -> dict[str, Json]:
    """Drops the encoder's evidence, which the checks of version 2 could use."""
    return {name: value for name, value in stored.items() if name != "encoder_opinion"}
