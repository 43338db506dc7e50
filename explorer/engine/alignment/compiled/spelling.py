"""These kernels find the words of each pair that are spelt alike, as `refinements/spelling.py` defines."""

import numpy as np

from explorer.engine.alignment.models.refinements.spelling import LEAST_SIMILARITY
from explorer.engine.alignment.words import LETTERS
from explorer.engine.arrays import Float32, Int32, Int64
from explorer.engine.kernels import kernel, uint64

Spelt = tuple[Int32, Int64, Int32]  # one side's tokens, their bigrams, and the letters of each word


@kernel
def _ones(bits: int) -> int:
    count = 0
    while bits:  # The compiler knows this loop, and makes it one instruction.
        bits &= bits - 1
        count += 1
    return count


@kernel
def are_close(bigrams: int, others: int) -> bool:
    """Compares two words' sets of hashed letter pairs, which rule most cells out at once."""
    return 3 * _ones(bigrams & others) >= max(_ones(bigrams), _ones(others), 1)


@kernel
def similarity(a: Int32, b: Int32) -> float:
    """Gives the longest common subsequence over the longer length, for (LETTERS,) padded with zeros."""
    unmatched, length_a, length_b = -1, 0, 0  # Hyyrö's bit-parallel subsequence length
    for k in range(LETTERS):
        length_b += b[k] != 0
    while length_a < LETTERS and a[length_a]:
        matches = 0
        for k in range(LETTERS):
            matches |= (b[k] == a[length_a]) << k
        unmatched = (unmatched + (unmatched & matches)) | (unmatched & ~matches)
        length_a += 1
    common, longer = _ones(~unmatched & ((1 << length_b) - 1)), max(length_a, length_b)
    return common / longer if common > LEAST_SIMILARITY * longer and (common > 2 or common == longer) else 0.0


@kernel
def compare_tokens(segments: np.ndarray, source: Spelt, target: Spelt, cells: Int32, found: Float32) -> int:
    """Lists the cells of a block that are alike, with their similarities, and says how many there are."""
    (ids, bigrams, letters), (other_ids, other_bigrams, other_letters), size = source, target, 0
    for token, segment in enumerate(segments):
        own, start = bigrams[token], segment["column"]
        for other in range(start, start + segment["length"]):
            if are_close(own, other_bigrams[uint64(other)]):
                alike = similarity(letters[ids[token]], other_letters[other_ids[other]])
                cells[size], found[size] = segment["value"] + other - start, alike
                size += alike > 0
    return size
