"""Writes as plain text what a page shows by other means: fonts of signs, raised text and formulas."""

from collections.abc import Sequence
from functools import cache

import regex

_RAISED = dict(zip("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", strict=True))
_RAISED |= zip("abcdefghijklmnoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", strict=True)
_LOWERED = dict(zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
# What two fonts show in place of letters, by the first code of each run. Wingdings has mostly ornaments.
_SIGNS = {
    "symbol": {
        0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?",
        0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
        0xF1: "⟩∫",
    },
    "wingdings": {
        0x20: " " + "▪" * 0xDF,
        0x28: "☎✆✉✉",
        0x45: "☜☞☝☟✋☺😐☹",
        0x6C: "●❍■□□❑❒",
        0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
        0xA8: "☐▪✦★",
        0xD7: "◄➢▲▼",
        0xDF: "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳",
        0xFB: "✗✓☒☑",
    },
}
_RAISED_BY_CUSTOM = regex.compile(r"\p{L}{2,}\.?|[aeo]|[^\p{L}\p{N}+−-]*")  # 1st, Mme, 2e, ®


def in_font(text: str, font: str) -> str:
    """Gives the signs that a font shows. Symbol's may also be stored as private characters, with no font."""
    return text.translate(_signs(font.lower())) if font or not text.isascii() else text


@cache
def _signs(font: str) -> dict[int, str]:
    runs = _SIGNS.get(font, _SIGNS["symbol"])
    signs = {code: sign for first, run in runs.items() for code, sign in enumerate(run, first)}
    if font.startswith(("wingdings ", "webdings")):
        signs, font = dict.fromkeys(range(0x21, 0x100), "▪"), "wingdings"
    return {0xF000 + code: sign for code, sign in signs.items()} | (signs if font in _SIGNS else {})


def raised(text: str) -> str:
    """Writes raised text so that it stays apart from what it follows: 10⁶, 2^(1/3), but 1st."""
    return text if _RAISED_BY_CUSTOM.fullmatch(text.strip()) else _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    return _shifted(text, _LOWERED, "_")


def formula(kind: str, parts: Sequence[str]) -> str:
    """Writes an element of MathML on one line, given its children's text."""
    match kind, [part.strip() for part in parts]:
        case "msup", [base, power]:
            return base + _shifted(power, _RAISED, "" if power in "′″°*" else "^")
        case "msub" | "munder", [base, index]:
            return base + lowered(index)
        case "msubsup" | "munderover", [base, index, power]:
            return formula("msup", [base + lowered(index), power])
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "mroot", [base, degree]:
            return f"{raised(degree)}√{_grouped(base)}"
        case "msqrt", inside:
            return f"√{_grouped(''.join(inside))}"
        case "mfenced", inside:
            return f"({', '.join(inside)})"
        case "mtable" | "mtr", inside:
            return (", " if kind == "mtr" else "; ").join(inside)
    return "".join(part.strip() for part in parts)


def _shifted(text: str, letters: dict[str, str], sign: str) -> str:
    bare = text.strip()
    written = "".join(map(letters.__getitem__, bare)) if {*bare} <= letters.keys() else sign + _grouped(bare)
    return text.replace(bare, written)


def _grouped(text: str) -> str:
    return text if text.isalnum() or len(text) == 1 else f"({text})"
