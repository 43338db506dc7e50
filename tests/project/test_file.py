import dataclasses
import json
import pkgutil
import typing
import zipfile
from collections import Counter
from importlib import import_module
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import psutil
import pytest

import explorer.project
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.corpus.corpus import Corpus, tokenize_corpus
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.stored import archive, members
from explorer.formats.stored.schema import MODEL, PROJECT, VERSION
from explorer.project.aligner import Aligner
from explorer.project.alignment.model import ALIGNMENT, EXCLUDED
from explorer.project.file import SUFFIX, SavedBeside, open_project, save_project
from explorer.project.phrases import EXTRACTION_SETTINGS, ExtractionSettings
from explorer.project.state import DECLARED, Input, Project, Stage
from explorer.project.storage.assembly import open_for
from explorer.project.storage.slots import SLOTS
from explorer.project.translation import SYSTEM, SYSTEMS, TRANSLATOR, decoder_of
from explorer.project.translation.language_model import CASING
from tests.project.full_project import ENGLISH, FRENCH, RELEASED, full_project


def contents(path):
    """The stored values, with each member's bytes in place of its name."""
    with zipfile.ZipFile(path) as zip_:

        def filled(value):
            if isinstance(value, dict):
                return {key: filled(each) for key, each in value.items()}
            if isinstance(value, list):
                return list(map(filled, value))
            return zip_.read(value) if value in zip_.namelist() else value

        values = filled(json.loads(zip_.read("index.json"))["values"])
    return values | {"out_of_date": set(values["out_of_date"])}


def test_every_slot_is_found():
    modules = pkgutil.walk_packages(explorer.project.__path__, "explorer.project.")
    values = (value for module in modules for value in vars(import_module(module.name)).values())
    slots = {value for value in values if isinstance(value, Input | Stage)}
    assert all(DECLARED[slot.name] is slot for slot in slots)  # No two have one name.
    assert {slot for slot in slots if isinstance(slot, Input) or not slot.derived} <= {*SLOTS.values()}


def test_every_slot_survives_saving(tmp_path):
    drain(save_project(full_project(), tmp_path / "first"))
    drain(save_project(drain(open_project(tmp_path / "first")), tmp_path / "second"))
    stored = contents(tmp_path / "first")
    assert contents(tmp_path / "second") == stored
    lasting = [name for name, slot in SLOTS.items() if isinstance(slot, Input) or not slot.derived]
    assert [name for name in lasting if not stored.get(name)] == []


@pytest.mark.parametrize("version", sorted(int(path.stem) for path in RELEASED.glob(f"*{SUFFIX}")))
def test_a_project_of_each_released_version_opens_whole(version, tmp_path):
    project = drain(open_project(path := RELEASED / f"{version}{SUFFIX}"))
    assert project.corpus.target.lines == FRENCH
    assert project[SLOTS["corrections"]] == (Correction(3, ((0, 0), (1, 1)), ((2, 2),)),)
    assert project[SLOTS["weight_sets"]] == {"phrases": {"Mine": {"distortion": 0.5}}}
    # Version 1 let its excluded pair teach these.
    stale = {"alignment", "heuristic_table", "joint_model", "lookup_language_model", "tuning"}
    assert {stage.name for stage in project.out_of_date} == (stale if version == 1 else set())
    for system in SYSTEMS:
        ready = drain(project.with_input(SYSTEM, system).build(TRANSLATOR))
        assert "jardin" in drain(decoder_of(ready).translate(["The garden is blue."]))[0]
    if version == VERSION:  # Otherwise the format has changed, and needs a new version.
        drain(save_project(project, tmp_path / "again"))
        assert contents(tmp_path / "again") == contents(path)


def unstored(type_, stored):
    """The fields of these classes that the schema lacks, and that saving would therefore drop."""
    if dataclasses.is_dataclass(type_):
        hints, known = typing.get_type_hints(type_), {f.name: f.type for f in stored.fields.values()}
        for field in dataclasses.fields(type_):
            if field.name in known:
                yield from unstored(hints[field.name], known[field.name])
            elif field.init:
                yield f"{type_.__name__}.{field.name}"
    elif hasattr(stored, "item"):
        for argument in typing.get_args(type_):
            yield from unstored(argument, stored.item)


def test_the_schema_has_every_field_of_what_is_saved():
    types = {name: slot.type for name, slot in SLOTS.items()}
    for kind, each in ((PROJECT, types | {"corpus": Corpus}), (MODEL, {"saved": Aligner})):
        missing = {f for name in each for f in unstored(each[name], kind.values.fields[name].type)}
        # The first two are only for a model cut down to a few words. `opened` gives the bitext back.
        assert missing - {"Words.among", "DirectionCounts.null_elsewhere"} == (
            {"Alignment.bitext"} if kind is PROJECT else set()
        )


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.model")), ids=lambda path: path.name)
def test_a_model_of_each_released_version_gives_the_links_that_it_gave(path, cli, tmp_path):
    (tmp_path / "new").write_text("\n".join(map(" ||| ".join, zip(ENGLISH[:5], FRENCH, strict=False))))
    assert (
        cli("align", tmp_path / "new", "--tokenize", "--load", path).out
        == path.with_suffix(".links").read_text()
    )


def test_a_newer_version_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "newer", "w") as zip_:
        zip_.writestr("index.json", json.dumps({"kind": "project", "version": VERSION + 1, "values": {}}))
    with pytest.raises(InputError, match="newer Alignment Explorer"):
        drain(open_project(tmp_path / "newer"))


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.setattr(members, "_LARGE", 0)  # as the arrays of a real corpus are
    project = drain(Project(drain(tokenize_corpus(ENGLISH, FRENCH))).build(TRANSLATOR))
    drain(save_project(project, path := tmp_path.resolve() / "saved"))
    return path


def translated(project):
    return drain(decoder_of(drain(project.build(TRANSLATOR))).translate(["The flower is small."]))


def test_an_open_project_can_be_replaced_where_a_file_in_use_cannot(saved, monkeypatch):
    replace = Path.replace

    def as_on_windows(draft, target):
        process = psutil.Process()
        in_use = [*process.open_files(), *getattr(process, "memory_maps", list)()]
        if {str(draft), str(target)} & {file.path for file in in_use}:
            raise PermissionError(13, "The file is being used by another process")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    project = drain(open_project(saved))
    translated(project)
    with saved.open("rb"), pytest.raises(InputError, match="being used"):
        drain(save_project(project, saved))
    drain(save_project(project.with_input(SYSTEM, "joint"), saved))
    assert drain(open_project(saved))[SYSTEM] == "joint"


@pytest.mark.parametrize("share_left", [0, 1])
def test_an_open_project_is_untouched_by_a_change_to_its_file(saved, share_left):
    expected, project = translated(drain(open_project(saved))), drain(open_project(saved))
    saved.write_bytes(b"\xff" * saved.stat().st_size * share_left)
    assert translated(project) == expected
    with pytest.raises(SavedBeside) as beside:
        drain(save_project(project, saved))
    assert translated(drain(open_project(beside.value.copy))) == expected


def test_a_project_opened_for_one_stage_has_what_that_needs_and_cannot_replace_the_whole(saved):
    whole, part = drain(open_project(saved)), drain(open_for(TRANSLATOR, saved))
    assert part.get(ALIGNMENT) is None and all(stage.derived for stage in part.to_build(TRANSLATOR))
    assert translated(part) == translated(whole)
    with pytest.raises(SavedBeside):
        drain(save_project(part, saved))

    drain(save_project(whole.with_input(EXTRACTION_SETTINGS, ExtractionSettings(2)), saved))
    assert ALIGNMENT not in drain(open_for(TRANSLATOR, saved)).to_build(TRANSLATOR)


def test_a_project_with_no_alignment_is_read_once_and_gets_none(tmp_path, monkeypatch, cli):
    project = Project(drain(tokenize_corpus(ENGLISH, FRENCH))).with_input(SYSTEM, "ibm1")
    drain(save_project(project := drain(project.build(TRANSLATOR)), path := tmp_path / f"saved{SUFFIX}"))
    monkeypatch.setattr(archive, "read_member", read := Mock(wraps=members.read_member))
    part = drain(open_for(TRANSLATOR, path))
    assert set(Counter(call.args[1] for call in read.call_args_list).values()) == {1}
    assert part.get(ALIGNMENT) is None and translated(part) == translated(project)

    monkeypatch.setattr("explorer.project.alignment.model.train", train := Mock(side_effect=AssertionError))
    code, out, err = cli("export", "lexicon", "--project", path)
    assert code == 0 and "a\tune\t" in out and not train.called, err


def test_packed_lines_open_equal_and_damage_to_them_is_noticed_even_if_they_are_not_needed(tmp_path):
    lines = [f"{n % 199} é{n % 101}" for n in range(20_001)]
    corpus = drain(tokenize_corpus(lines, lines[::-1], tokenized=True))
    drain(save_project(drain(Project(corpus).build(CASING)), path := tmp_path / "saved"))
    opened = drain(open_project(path)).corpus
    assert (opened.source.lines, opened.target.lines) == (lines, lines[::-1])
    assert drain(open_for(CASING, path, lines=False)).corpus.source.lines == []

    with zipfile.ZipFile(path) as zip_:
        name = json.loads(zip_.read("index.json"))["values"]["corpus"]["source"]["lines"]
        packed, data = zip_.read(name), bytearray(path.read_bytes())
    assert name.endswith(".jsonl.zst")
    data[data.index(packed) + len(packed) // 2] ^= 1
    path.write_bytes(data)
    for opening in (open_project(path), open_for(CASING, path, lines=False)):
        with pytest.raises(InputError, match="is damaged"):
            drain(opening)


def test_capitals_are_saved_only_while_they_are_current(tmp_path):
    sides = ["to the USA"] * 4, ["à New York", "à New York", *["la new wave"] * 2]
    project = drain(Project(drain(tokenize_corpus(*(side + side[-1:] for side in sides)))).build(CASING))
    drain(save_project(project, path := tmp_path / "saved"))
    assert project[CASING].pairs and vars(drain(open_project(path))[CASING]) == vars(project[CASING])
    drain(save_project(project.with_input(EXCLUDED, (0,)), path))
    assert drain(open_project(path)).get(CASING) is None


def test_a_large_projects_products_stay_on_disk_and_outlive_its_file(saved, tmp_path, monkeypatch):
    monkeypatch.setattr("explorer.project.file._LARGE", 0)
    monkeypatch.setattr(members, "_WORTH_A_FILE", 0)
    monkeypatch.setattr(members, "_SPARE", 0)
    project, before = drain(open_project(saved)), contents(saved)
    assert isinstance(project[SLOTS["heuristic_table"]].starts.base, np.memmap)
    saved.write_bytes(b"")
    assert drain(decoder_of(drain(project.build(TRANSLATOR))).translate(ENGLISH[:1])) == FRENCH[:1]
    drain(save_project(project, tmp_path / "again"))
    assert contents(tmp_path / "again") == before
