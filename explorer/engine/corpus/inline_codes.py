"""The short tags that stand in a line for the inline codes of TMX and XLIFF.

<g1> and </g1> enclose text, <x2/> stands for something, and <i3/> is a code whose partner is elsewhere.
"""

import re
from collections import Counter
from collections.abc import Iterable

INLINE_CODE = re.compile(r"(</?g\d+>|<[xi]\d+/>)")
_GAP_BETWEEN_WORDS = re.compile(r"(?<=[\w.,:;!?])\0+(?=\w)")


def without_codes(line: str) -> str:
    """Gives a line's text alone. An <x1/> may be a line break, so it never joins two words."""
    gapped = INLINE_CODE.sub(lambda code: "\0" * (code[0][1] == "x"), line)
    return re.sub(" +", " ", _GAP_BETWEEN_WORDS.sub(" ", gapped).replace("\0", "")).strip(" ")


def misplaced_code(line: str, originals: Iterable[str]) -> str:
    """Says what is wrong with an edited line's codes, if anything, given the pair's lines as read."""
    known, codes, opened = Counter[str](), INLINE_CODE.findall(line), []
    for original in originals:
        known |= Counter(INLINE_CODE.findall(original))
    if not known:  # Then it is only text that looks like one.
        return ""
    for code in Counter(codes) - known:
        return f"{code} is there twice." if code in known else f"{code} is not one of this pair's codes."
    for code in codes:
        if code.startswith("<g") and f"</{code[1:]}" in known:
            opened.append(code)
        elif code.startswith("</") and (start := f"<{code[2:]}") in known and opened[-1:] != [start]:
            is_crossed = start in opened
            return f"{opened[-1]} must be closed before {code}." if is_crossed else f"{code} needs {start}."
        elif code.startswith("</"):
            opened = [each for each in opened if each[1:] != code[2:]]
    return f"{opened[-1]} needs </{opened[-1][1:]}." if opened else ""
