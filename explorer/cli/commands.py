"""The commands. Each is the function of its own name in a module beside this one."""

import io
import sys
from importlib import import_module

import typer

from explorer.cli.console import report
from explorer.engine.errors import InputError

COMMANDS = (
    "align",
    "symmetrize",
    "score",
    "train",
    "tune",
    "translate",
    "mert",
    "export",
    "figure",
    "get-data",
)


def run_command(arguments: list[str]) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", newline="\n", errors=stream.errors)

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_about)
    # Loading only the command that was asked for keeps start-up short.
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        function = name.replace("-", "_")
        app.command(name)(getattr(import_module(f"explorer.cli.{function}"), function))
    try:
        app(arguments, prog_name="alignment-explorer")
    except InputError as error:
        report(f"Error: {error}")
        sys.exit(1)


def _about() -> None:
    """Statistical machine translation with glass walls.

    With no command, or with a project file, the window opens.
    """
