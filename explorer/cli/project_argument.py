"""The --project option, which several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ProjectPath = Annotated[Path, typer.Option("--project", metavar="FILE", help="The project file.")]
