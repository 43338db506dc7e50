"""Corrections constrain EM: in a corrected pair, the E-step considers only the alignments that fit them.

The warm-up is left free. Its counts are still tiny, so a few whole ones would crush all rivals for good.
"""

import numpy as np

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.models.refinements.agreement import Cells
from explorer.engine.alignment.settings import Direction
from explorer.engine.arrays import Float64

RULED_OUT = 1e-6  # and not 0, so that some alignment is always left
WEIGHT = 2  # A sure link counts as so many sightings.


def allowed(correction: Correction, shape: tuple[int, int], direction: Direction) -> Float64:
    """Gives the (l + 1, m) factor of t: a word may pick its own links, or NULL if it has no sure one."""
    sure, possible = (each.T if direction else each for each in correction.matrices(shape))
    return np.where(np.vstack((~sure.any(axis=0), possible)), 1, RULED_OUT)


def counted(shares: Cells, correction: Correction) -> Cells:
    """Counts each sure link in full, though one direction cannot pick them all: (source, target)."""
    sure, _ = correction.matrices((shares.shape[0], shares.shape[1]))
    return np.where(sure, WEIGHT, shares)
