"""How hard tuning searches."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TuningSettings:
    """The defaults are for weights that must also suit other text."""

    seed: int = 0
    rounds: int = 8  # at most
    candidates: int = 100  # for a sentence, in each round
    random_directions: int = 4  # in each sweep, after the axes
    restarts: int = 0
    cautious: bool = True  # go towards the smoothed optimum first, and pass over gains that are mere luck


CAUTIOUS = TuningSettings()
# For the highest score on the lists themselves.
THOROUGH = TuningSettings(random_directions=30, restarts=22, cautious=False)
