"""How numbers are written in the window: with a true minus sign, and as fractions where those are simple."""

from fractions import Fraction
from math import floor, isfinite, log10


def number(
    value: float,
    decimals: int | None = None,
    *,
    digits: int = 3,
    signed: bool = False,
    fractions: bool = False,
) -> str:
    """Writes so many decimals, or else so many significant digits. Whole numbers are written whole."""
    sign = "+" if signed else ""
    if not isfinite(value):
        text = f"{value:{sign}}".replace("inf", "∞").replace("nan", "–")
    elif fractions and (text := simple_fraction(value)):
        text = sign * (value >= 0) + text
    elif decimals is not None or value == round(value):
        text = f"{value:{sign}z,.{decimals or 0}f}"
    elif abs(value) < 1e-4:
        text = f"{value:{sign}.{digits - 1}e}".replace("e-0", "e-")
    else:
        text = f"{value:{sign},.{max(digits - 1 - floor(log10(abs(value))), 0)}f}"
    return text.replace("-", "−")


def counted(count: int, noun: str) -> str:
    """Writes 1 pair, or 1,200 pairs."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def brief(probability: float) -> str:
    """Writes a probability for a small cell: .25, or nothing if it rounds to nought."""
    return f"{probability:.2f}".removeprefix("0").replace("1.00", "1") if probability >= 0.005 else ""


def simple_fraction(value: float, largest_denominator: int = 24, tolerance: float = 5e-7) -> str:
    """Writes 2/3, or nothing if the value is no such fraction. Trained models keep about seven digits."""
    fraction = Fraction(float(value)).limit_denominator(largest_denominator)
    is_simple = fraction.denominator == 1 or abs(fraction.numerator) < 100
    return str(fraction) if is_simple and abs(fraction - value) <= tolerance * abs(value) + 1e-11 else ""
