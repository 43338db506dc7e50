"""Reads plain text and subtitles, in which a line may be a paragraph or only as much of one as fitted."""

from collections.abc import Iterator
from html import unescape
from itertools import pairwise

import regex

from explorer.engine.errors import InputError
from explorer.engine.sentences.prose import Break
from explorer.formats.documents.paragraphs import BULLET, ENDED, NUMBERED, Hyphens, Paragraph, paragraph_of

_NARROWEST, _WIDEST = 28, 160  # columns of wrapped text
_FULL = 0.8  # of the width, since people who wrap by hand leave a ragged edge
_RULE = regex.compile(r"\s*([-=~_*])\1{2,}\s*")
_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]")
_FIRST_WORD = regex.compile(r"\s*(\S{0,25})")
_ENDS_WITHIN = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']* +\P{Ll}|[。！？].")
_LONGEST_SENTENCES = 500  # characters, on average
_OF_CODE = regex.compile(r"[$#=<>{}\[\]|\\/_*+~@]|\w[(.]\w|(?<!\S)(?:--?\w|\.\.?(?!\S))")
_PAUSE = 2000  # milliseconds, after which a subtitle begins anew
_SPEAKER = regex.compile(r"[-–—]\s*(?!\d)|(?=\p{Lu}[\p{Lu} .]+:|[♪♫])")
# Sounds are described for the deaf, often in one language.
_SOUND = regex.compile(r"\[[^\[\]]+\]|\([^()]+\)|（[^（）]+）")
# One line may hold a sound and then words, or two speakers.
_TURN = regex.compile(
    rf"\n|(?<=^(?:-\s*)?(?:{_SOUND.pattern}))|(?<=[.!?…]) +(?=[-–—] ?\p{{Lu}})", regex.MULTILINE
)
# Readings, times and marks of direction
_UNSPOKEN = regex.compile(r"<rt>.*?</rt>|<[\d:.]{9,}>|[\u200e\u200f\u202a-\u202e]")
_ELLIPSES = regex.compile(r"(?:\.\.\.|…)\n(?:\.\.\.|…)\s*")


def read_plain(lines: list[str]) -> Iterator[Paragraph]:
    lines = [line.rstrip() for line in lines]
    width = _wrapped_width(lines)
    hyphens = Hyphens(lines if width else [])
    run: list[str] = []
    kind = Break.PARAGRAPH
    for line, below in pairwise([*lines, ""]):
        if not run and (bullet := BULLET.match(line)):
            run, kind = [line[bullet.end() :]], Break.ITEM
        else:
            run.append(line)
        if not (width and _goes_on(line, below, width)):
            yield from paragraph_of(hyphens.rejoined(run), Break.HEADING if _RULE.fullmatch(below) else kind)
            run, kind = [], Break.PARAGRAPH


def is_prose(text: str) -> bool:
    """Tells whether text in a typewriter's face is sentences, and not code."""
    words = text.split()
    return bool(ENDED.match(text)) and sum(bool(_OF_CODE.search(word)) for word in words) < len(words) / 20


def read_subtitles(path: object, text: str) -> Iterator[Paragraph]:
    """Joins the subtitles that one sentence runs through, since each language cuts it elsewhere."""
    import pysubs2

    try:
        file = pysubs2.SSAFile.from_string(_UNSPOKEN.sub("", text).replace("< ", "&lt; "), fps=25)
    except (pysubs2.Pysubs2Error, ValueError, LookupError, SyntaxError) as error:
        raise InputError(f"{path}: is not subtitles in SRT, WebVTT, SubStation or TTML.") from error
    for cue in file if file.format == "vtt" else ():
        cue.text = cue.text.partition(r"\N\N")[0]  # Notes and the next one's name follow an empty line.
    cues = sorted(cue for cue in file if cue.is_text and cue.plaintext.strip())
    is_punctuated = 3 * sum(bool(ENDED.match(cue.plaintext)) for cue in cues) > len(cues)
    runs: list[list[str]] = []
    shown, end = list[str](), -_PAUSE
    for cue in cues:
        lines = [line for line in map(str.strip, _TURN.split(unescape(cue.plaintext))) if line]
        # Captions that roll up repeat a line, and so do the layers of a styled one.
        for n, line in enumerate(line for line in lines if line not in shown or cue.start > end):
            last = runs[-1][-1] if runs else "♪"
            is_unfinished = (is_punctuated and not ENDED.match(last)) or line.lstrip(".… ")[:1].islower()
            is_apart = last.endswith(("♪", "♫")) or _SOUND.fullmatch(last) or _SOUND.fullmatch(line)
            goes_on = not is_apart and (n or (cue.start - end < _PAUSE and is_unfinished))
            if (speaker := _SPEAKER.match(line)) or not goes_on:
                runs.append([])
            runs[-1].append(line[speaker.end() if speaker else 0 :])
        shown, end = lines, cue.end
    for run in runs:
        yield from paragraph_of(_ELLIPSES.sub("\n", "\n".join(run)).split("\n"), Break.PARAGRAPH)


def _wrapped_width(lines: list[str]) -> int:
    """Finds the width at which the lines were wrapped, or 0 if they are a list of separate strings.

    Wrapped lines break off in mid-sentence when they are full, and sentences end within them.
    """
    widths = sorted(map(_width, filter(None, lines)))
    if not widths or not _NARROWEST <= (width := widths[len(widths) * 19 // 20]) <= _WIDEST:
        return 0
    steps = list(pairwise([*lines, ""]))
    followed = [(line, below) for line, below in steps if line and below and not _RULE.fullmatch(below)]
    full = [not ENDED.match(line) for line, below in followed if _is_full(line, below, width)]
    unfinished = sum(not ENDED.match(line) and not BULLET.match(below) for line, below in followed)
    ends = sum(len(_ENDS_WITHIN.findall(line)) + (bool(line) and not below) for line, below in steps)
    is_wrapped = sum(full) > max(0.5 * len(full), 0.5 * unfinished, 0.2 * len(followed))
    return width if is_wrapped and ends * _LONGEST_SENTENCES > sum(full) * width else 0


def _goes_on(line: str, below: str, width: int) -> bool:
    if not line or not below or _RULE.fullmatch(below) or _RULE.fullmatch(line) or BULLET.match(below):
        return False
    is_ended = ENDED.match(line)
    if NUMBERED.match(below) and (is_ended or NUMBERED.match(line)):
        return False
    if is_ended and below[0].isspace() and not (line[0].isspace() or BULLET.match(line)):
        return False  # An indent begins a paragraph.
    return _is_full(line, below, width) or (not is_ended and below.lstrip()[0].islower())


def _is_full(line: str, below: str, width: int) -> bool:
    """Tells whether the next word would hardly have fitted."""
    word = _FIRST_WORD.match(below)[1]
    return _width(line) + 1 + (2 if _WIDE.match(word) else len(word)) > _FULL * width


def _width(line: str) -> int:
    return len(line) + (0 if line.isascii() else len(_WIDE.findall(line)))
