import pytest

from explorer.formats.corpus.files import read_pairs
from explorer.formats.corpus.reading import Choices, Reading


class Read(list):
    """The pairs, with what was found on the way."""

    reading: Reading


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Writes files and reads them as a corpus: read({"a.tsv": "text or bytes"}, languages=...)."""
    folder = tmp_path_factory.mktemp("corpora")

    def read_(files, **choices):
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        reading = Reading(Choices(**choices))
        pairs = Read(read_pairs([folder / name for name in files], reading))
        pairs.reading = reading
        return pairs

    return read_
