"""The project's dictionaries, which supply confident links and translation options."""

from explorer.engine.lexicon.dictionary import Dictionary
from explorer.project.state import Input

DICTIONARIES: Input[tuple[Dictionary, ...]] = Input("dictionaries", tuple[Dictionary, ...], ())
