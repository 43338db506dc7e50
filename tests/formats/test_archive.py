import io
import json
import zipfile
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from explorer.engine.arrays import Float32, Int32
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.stored import archive, members
from explorer.formats.stored.archive import ArchiveReader, read_archive, write_archive
from explorer.formats.stored.field_types import (
    FLOAT,
    FLOAT32S,
    INT32S,
    STRINGS,
    Attribute,
    ByName,
    Maybe,
    Record,
    Values,
    adding,
)
from explorer.formats.stored.schema import ArchiveKind


@dataclass(frozen=True, eq=False)
class Thing:
    words: list[str]
    ids: Int32
    scores: Float32 | None
    weights: dict[str, float]


TYPES = {"thing": Thing, "twin": Thing}
THING = Thing(["a", "b"], np.arange(50, dtype=np.int32), None, {})


STORED = Record(words=STRINGS, ids=INT32S, scores=Maybe(FLOAT32S), weights=ByName(FLOAT))
KIND = ArchiveKind("test", Values(thing=STORED, twin=STORED))


def write(path, kind=KIND, **values):
    drain(write_archive(path, kind, values or {"thing": THING}))


def read(path):
    return drain(read_archive(path, KIND, TYPES))


@given(
    st.lists(st.text()),
    st.lists(st.integers(-99, 99)),
    st.dictionaries(st.text(), st.floats(allow_nan=False)),
)
def test_round_trip(tmp_path_factory, words, ids, weights):
    path = tmp_path_factory.mktemp("archive") / "thing"
    write(path, thing=Thing(words, np.array(ids, np.int32), np.array([ids], np.float32), weights))
    thing = read(path)["thing"]
    assert (thing.words, thing.ids.tolist(), thing.scores.tolist()) == (words, ids, [ids])
    assert thing.weights == weights


def test_what_is_shared_is_stored_once(tmp_path):
    write(tmp_path / "a", thing=THING, twin=THING)
    values = read(tmp_path / "a")
    assert values["thing"].ids is values["twin"].ids


def test_another_kind_is_refused(tmp_path):
    write(tmp_path / "a", ArchiveKind("model", KIND.values))
    with pytest.raises(InputError, match="saved model"):
        read(tmp_path / "a")


def test_an_earlier_version_is_migrated_into_renamed_attributes(tmp_path, monkeypatch):
    def doubled(stored, members):
        return stored | {"numbers": members.add(2 * members.by_name[stored["numbers"]])}

    with monkeypatch.context() as earlier:
        earlier.setattr(archive, "VERSION", 1)
        write(
            tmp_path / "a",
            ArchiveKind("test", Values(thing=Record(numbers=Attribute("ids", INT32S), words=STRINGS))),
        )
    later = Record(
        numbers=Attribute("ids", INT32S), words=STRINGS, scores=Maybe(FLOAT32S), weights=ByName(FLOAT)
    )
    kind = ArchiveKind(
        "test", Values(thing=later.since(2, adding(scores=None, weights={"a": 1})).since(2, doubled))
    )
    migrated = drain(read_archive(tmp_path / "a", kind, TYPES))["thing"]
    write(tmp_path / "b", kind, thing=migrated)
    for thing in (migrated, drain(read_archive(tmp_path / "b", kind, TYPES))["thing"]):
        assert (thing.words, thing.ids.tolist(), thing.weights) == (["a", "b"], [*range(0, 100, 2)], {"a": 1})


@given(arrays(st.sampled_from([np.float32, np.int64, np.uint8, np.bool_]), array_shapes(max_side=9)))
@pytest.mark.parametrize("on_disk", [False, True])
def test_a_large_array_keeps_every_bit(on_disk, array):
    with pytest.MonkeyPatch.context() as patch, zipfile.ZipFile(io.BytesIO(), "w") as zip_:
        for name, size in {
            "_BYTES_A_BLOCK": 100,
            "_BYTES_A_READ": 300,
            "_WORTH_A_FILE": 0,
            "_SPARE": 0,
        }.items():
            patch.setattr(members, name, size)
        members.write_member(zip_, "0.planes.zst", members.encode_member("0.planes.zst", array.T))
        again = members.read_member(zip_, "0.planes.zst", on_disk).T
    assert (again.dtype, again.shape, again.tobytes()) == (array.dtype, array.shape, array.tobytes())


def test_damage_is_noticed_in_what_is_not_read(tmp_path):
    noise = np.random.default_rng(0).integers(1 << 31, size=100_000, dtype=np.int32)
    write(tmp_path / "a", thing=THING, twin=Thing([], noise, None, {}))
    data = bytearray((tmp_path / "a").read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match="damaged"), ArchiveReader(tmp_path / "a", KIND, TYPES) as reader:
        drain(reader.read({"thing"}))


@pytest.mark.parametrize("large", [0, 1000])
def test_damage_anywhere_is_refused_or_harmless(tmp_path, monkeypatch, large):
    monkeypatch.setattr(members, "_LARGE", large)
    write(tmp_path / "a")
    data = (tmp_path / "a").read_bytes()
    flipped = (data[:n] + bytes([data[n] ^ 0x55]) + data[n + 1 :] for n in range(len(data)))
    for damaged in (*flipped, *(data[:n] for n in range(0, len(data), 20))):
        (tmp_path / "b").write_bytes(damaged)
        try:
            thing = read(tmp_path / "b")["thing"]
        except InputError as error:
            assert "damaged" in str(error)
        else:
            assert (thing.words, thing.ids.tolist()) == (THING.words, THING.ids.tolist())


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_is_never_run(tmp_path):
    with zipfile.ZipFile(tmp_path / "a", "w") as zip_:
        zip_.writestr("index.json", json.dumps({"kind": "test", "version": 1, "values": {"thing": "0.npy"}}))
        with zip_.open("0.npy", "w") as member:
            np.save(member, np.array([Trap(tmp_path / "ran")]))
    with pytest.raises(InputError, match="damaged"):
        read(tmp_path / "a")
    assert not (tmp_path / "ran").exists()
