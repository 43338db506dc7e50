"""The joint model's first counts: the share of all tilings that hold a concept (Marcu and Wong 2002)."""

import numpy as np

from explorer.engine.arrays import Float64


def log_tilings(longest: int) -> Float64:
    """(longest + 1, longest + 1) log N(l, m), where N(l, m) is the sum over k of k! S(l, k) S(m, k).

    It counts the ways to pair off groups of words, contiguous or not, so it only approximates the tilings.
    """
    with np.errstate(divide="ignore"):
        log_k = np.log(np.arange(longest + 1))
    stirling = np.full((longest + 1, longest + 1), -np.inf)  # log S(n, k), of the second kind
    stirling[0, 0] = 0
    for n in range(1, longest + 1):
        stirling[n, 1:] = np.logaddexp(log_k[1:] + stirling[n - 1, 1:], stirling[n - 1, :-1])
    log_factorial = np.concatenate(([0.0], np.cumsum(log_k[1:])))
    return np.array([np.logaddexp.reduce(log_factorial + row + stirling, axis=1) for row in stirling])
