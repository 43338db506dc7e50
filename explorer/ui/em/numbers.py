"""Numbers as a teacher would write them: fractions where they are simple."""

from fractions import Fraction

_LARGEST_DENOMINATOR = 24
_TOLERANCE = 5e-7  # relative; the models keep about seven digits


def simple_fraction(value: float) -> str:
    """Empty if the value is not one."""
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    is_simple = fraction.denominator == 1 or fraction.numerator < 100
    return str(fraction) if is_simple and abs(fraction - value) <= _TOLERANCE * value + 1e-11 else ""


def written(value: float, fractions: bool) -> str:
    if fractions and (fraction := simple_fraction(value)):
        return fraction
    if value >= 1000:
        return f"{value:,.0f}"
    return (
        f"{value:.4g}" if value >= 1 or value == 0 else f"{value:.4f}" if value >= 0.001 else f"{value:.1e}"
    )


def brief(value: float) -> str:
    """For a small cell."""
    return f"{value:.2f}" if value >= 0.005 else ""
