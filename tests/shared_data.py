"""Finds the real corpora, which are not part of the project."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("EXPLORER_DATA", Path(__file__).parents[2] / "shared" / "data"))

needs_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="no real corpora: set EXPLORER_DATA to their folder"
)
