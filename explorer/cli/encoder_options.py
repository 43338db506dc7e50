"""Several commands can use the encoder, and ask for it in the same way."""

from typing import Annotated

import typer

from explorer.cli.console import with_progress
from explorer.engine.encoder.encoder import Encoder
from explorer.project.alignment.encoder import fetch_encoder

UseEncoder = Annotated[
    bool,
    typer.Option(
        "--encoder",
        help="Also use a multilingual encoder: an extra, and a download of 480 MB the first time.",
    ),
]
EncoderModel = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Use this encoder: its name on the Hugging Face hub, or its folder."),
]


def chosen_encoder(encoder: bool, encoder_model: str | None, saved: str = "") -> Encoder | None:
    """With a saved model, --encoder means the one that the model was used with."""
    return with_progress(fetch_encoder(encoder_model or (encoder and (saved or True))))
