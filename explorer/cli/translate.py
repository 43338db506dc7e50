"""The `translate` command."""

import json
import sys
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any

import typer

from explorer.cli.console import print_lines, with_progress
from explorer.cli.corpus_arguments import Encoding
from explorer.cli.project_argument import ProjectPath
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.processing import Rewrite
from explorer.engine.decoding.story import tell
from explorer.engine.parallel import share_one_heap
from explorer.engine.steps import drain
from explorer.formats.moses.escaping import is_escaped, unescape
from explorer.formats.text import input_blocks
from explorer.project.importing import options_like
from explorer.project.storage.assembly import open_for
from explorer.project.translation import TRANSLATOR, decoder_of


def translate(
    path: ProjectPath,
    trace: Annotated[bool, typer.Option("--trace", help="Print each line's story as a JSON object.")] = False,
    encoding: Encoding = None,
) -> None:
    """Translates standard input, line by line."""
    share_one_heap()
    project = with_progress(open_for(TRANSLATOR, path, lines=False))
    decoder, like = decoder_of(with_progress(project.build(TRANSLATOR))), options_like(project.corpus)
    del project  # Its corpus would take a tenth of the memory.
    for lines in input_blocks(encoding):
        if like.tokenized and not like.keeps_escapes:  # Line by line, however the input arrives.
            lines = [unescape(line) if is_escaped([line]) else line for line in lines]
        if trace:
            steps = decoder.each("Translating", partial(_trace, decoder), lines)
        else:
            steps = decoder.translate(lines)
        print_lines(drain(steps) if sys.stdin.isatty() else with_progress(steps))


def _trace(decoder: Decoder, line: str) -> str:
    """Writes a line's story as JSON. A paragraph's has its sentences' steps in turn, and their objects."""
    spans = decoder.translator.sentences(line)
    record, *_ = records = [_record(decoder, line[start:stop]) for start, stop in spans]
    if len(records) > 1:
        translation = decoder.translator.joined(line, spans, [each["translation"] for each in records])
        keys = "before", "steps", "after"
        steps = {key: [step for each in records for step in each[key]] for key in keys}
        record = {"source": line, "translation": translation, **steps, "sentences": records}
    # Some readers take these characters for the end of a line.
    breaks = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
    return json.dumps(record, ensure_ascii=False).translate(breaks)


def _record(decoder: Decoder, sentence: str) -> dict[str, Any]:
    story = tell(decoder, sentence)
    steps = [
        {
            "kind": step.kind,
            "text": step.text,
            "score": step.score,
            "change": step.description,
            "gains": step.gains,
        }
        for step in story.steps
    ]
    before, after = _rewrites(story.analysis.rewrites), _rewrites(story.after)
    return {
        "source": sentence,
        "translation": story.translation,
        "before": before,
        "steps": steps,
        "after": after,
    }


def _rewrites(rewrites: Iterable[Rewrite]) -> list[dict[str, str]]:
    return [{"kind": rewrite.stage, "text": rewrite.text, "note": rewrite.note} for rewrite in rewrites]
