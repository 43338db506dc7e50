"""These kernels find the words of each pair that are spelt alike, as `refinements/spelling.py` defines."""

from explorer.engine.alignment.compiled.lanes import prefetch
from explorer.engine.alignment.compiled.table_kernels import AHEAD, COLUMNS, LENGTH, VALUES
from explorer.engine.alignment.models.refinements.spelling import LEAST_SIMILARITY
from explorer.engine.alignment.words import LETTERS
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.kernels import float64, kernel, uint64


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
def find_look_alikes(
    segments: Int32,
    source: Int32,
    target: Int32,
    source_letters: Int32,
    target_letters: Int32,
    source_bigrams: Int64,
    target_bigrams: Int64,
    cells: Int32,
    similarities: Float32,
) -> int:
    """Lists the cells, and says how many there are. Letters are by word, and bigrams by token."""
    size = 0
    for token in range(len(source)):
        bigrams, start = source_bigrams[token], segments[token, COLUMNS]
        for other in range(start, start + segments[token, LENGTH]):
            if are_close(bigrams, target_bigrams[uint64(other)]):
                alike = similarity(source_letters[source[token]], target_letters[target[other]])
                cells[size], similarities[size] = segments[token, VALUES] + other - start, alike
                size += alike > 0
    return size


@kernel
def bonus(alike: float) -> float:
    """Gives the share of a word's weight for spelling that so much similarity earns."""
    return (max(float64(alike) - LEAST_SIMILARITY, 0) / (1 - LEAST_SIMILARITY)) ** 2


@kernel
def add_bonuses(
    cells: Int32,
    similarities: Float32,
    segments: Int32,
    ids: tuple[Int32, Int32],
    weights: tuple[Float64, Float64],
    forward: Float32,
    reverse: Float32,
) -> None:
    """Adds to t in the listed cells. `ids` are the tokens of each side, and `weights` are by word."""
    token = 0
    for n, cell in enumerate(cells):
        prefetch(forward, cells[min(n + AHEAD, len(cells) - 1)])
        prefetch(reverse, cells[min(n + AHEAD, len(cells) - 1)])
        while cell >= segments[token, VALUES] + segments[token, LENGTH]:
            token += 1
        other, share = segments[token, COLUMNS] + cell - segments[token, VALUES], bonus(similarities[n])
        forward[cell] += weights[0][ids[0][token]] * share
        reverse[cell] += weights[1][ids[1][other]] * share
