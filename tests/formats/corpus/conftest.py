import pytest

from explorer.formats.corpus.findings import Findings, ReadOptions
from explorer.formats.corpus.reading import read_pairs
from tests.formats.corpus.made_files import held


class Read(list):
    """The pairs, with what was found on the way."""

    findings: Findings


@pytest.fixture(scope="session")
def read():
    """Reads files from memory as a corpus: read({"a.tsv": "text or bytes"}, languages=...)."""

    def read_(files, **options):
        findings = Findings(ReadOptions(**options))
        pairs = Read(read_pairs(held(files), findings))
        pairs.findings = findings
        return pairs

    return read_
