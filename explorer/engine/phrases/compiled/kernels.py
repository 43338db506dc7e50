"""These kernels number, extract, tally and find phrases. Positions count tokens from the start of a text."""

from explorer.engine.arrays import Float32, Float64, Int32, Int64, UInt8
from explorer.engine.kernels import kernel

Ends = tuple[Int32, Int32]  # for each side, (tokens, 2) a word's first and last partner; the last may be -1
Reaches = tuple[UInt8, UInt8]  # for each side, (tokens,) the longest phrase that may start there

_MULTIPLIER = 0x2545F4914F6CDD1D


@kernel
def sort_by_key(keys: Int32, places: Int32, order: Int32, result: Int32) -> None:
    """Makes one pass of a counting sort. `places` is zeros, two more than the greatest key."""
    for key in keys:
        places[key + 1] += 1
    for value in range(1, len(places)):
        places[value] += places[value - 1]
    for item in order:
        key = keys[item]
        result[places[key]] = item
        places[key] += 1


@kernel
def number_prefixes(words: Int32, starts: Int32, reach: UInt8, order: Int32, ids: Int32) -> None:
    """Numbers the phrases that begin at each of some starts, given those in dictionary order."""
    count = previous = previous_reach = 0
    for n in order:
        shared, here, there = True, starts[n], starts[previous]
        for extra in range(reach[n]):
            shared = shared and extra < previous_reach and words[here + extra] == words[there + extra]
            if shared:
                ids[n, extra] = ids[previous, extra]
            else:
                ids[n, extra] = count
                count += 1
        previous, previous_reach = n, reach[n]


@kernel
def write_consistent_boxes(starts: Int32, ends: Ends, reaches: Reaches, longest: int, boxes: Int32) -> int:
    """Counts the consistent boxes from some source positions, and writes as many as there is room for."""
    (source_ends, target_ends), (source_reach, target_reach) = ends, reaches
    count = 0
    for start in starts:
        low, high = len(target_reach), -1
        for last in range(start, start + source_reach[start]):
            low, high = min(low, source_ends[last, 0]), max(high, source_ends[last, 1])
            if high - low >= longest:
                break
            consistent = high >= 0
            for j in range(low, high + 1):
                if target_ends[j, 0] < start or target_ends[j, 1] > last:
                    consistent = False
            if not consistent:
                continue
            # The box may grow over unlinked target words at either edge.
            for left in range(low, max(-1, high - longest), -1):
                if left < low and target_ends[left, 1] >= 0:
                    break
                for right in range(high, left + target_reach[left]):
                    if right > high and target_ends[right, 1] >= 0:
                        break
                    if count < len(boxes):
                        boxes[count, 0], boxes[count, 1] = start, last + 1
                        boxes[count, 2], boxes[count, 3] = left, right + 1
                    count += 1
    return count


@kernel
def write_all_boxes(starts: Int32, pairs: Int64, offsets: Int64, reaches: Reaches, boxes: Int32) -> int:
    """Does the same without links. It takes each start's sentence pair, and the target's offsets."""
    count = 0
    for n, a in enumerate(starts):
        for b in range(a + 1, a + 1 + reaches[0][a]):
            for c in range(offsets[pairs[n]], offsets[pairs[n] + 1]):
                for d in range(c + 1, c + 1 + reaches[1][c]):
                    if count < len(boxes):
                        boxes[count, 0], boxes[count, 1], boxes[count, 2], boxes[count, 3] = a, b, c, d
                    count += 1
    return count


@kernel
def write_pair_keys(boxes: Int32, starts: Int32, source_ids: Int32, target_ids: Int32, keys: Int64) -> None:
    """Gives each box a key that sorts as its two phrases do. The source's ids have a row for each start."""
    row = 0
    for n in range(len(boxes)):
        i, j = boxes[n, 0], boxes[n, 2]
        while starts[row] != i:
            row += 1
        keys[n] = source_ids[row, boxes[n, 1] - i - 1] * (1 << 32) + target_ids[j, boxes[n, 3] - j - 1]


@kernel
def find_spans(words: Int32, starts: Int32, lengths: UInt8, sentence: Int32, spans: Int64) -> None:
    """Looks up every span of a sentence among a table's entries, narrowing them down word by word."""
    for start in range(len(sentence)):
        low, high = 0, len(starts)
        for extra in range(min(spans.shape[1], len(sentence) - start)):
            word = sentence[start + extra]
            # Bisect for the entries that go on with this word, then for those of them that end with it.
            for step in range(3):
                position, least = (extra, word + step) if step < 2 else (extra + 1, 0)
                first, last = low, high
                while first < last:
                    middle = (first + last) // 2
                    if lengths[middle, 0] <= position or words[starts[middle, 0] + position] < least:
                        first = middle + 1
                    else:
                        last = middle
                low, high = (first, high) if step == 0 else (low, first) if step == 1 else (low, high)
            spans[start, extra, 0], spans[start, extra, 1] = low, first


@kernel
def count_held_words(boxes: Int32, ends: Ends, held: Int32) -> None:
    """Does what `held_words` does for each box."""
    source_ends, target_ends = ends
    for n in range(len(boxes)):
        a, b, c, d = boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3]
        held[n] = 0
        for i in range(a, b):
            held[n] += c <= source_ends[i, 0] <= source_ends[i, 1] < d
        for j in range(c, d):
            held[n] += a <= target_ends[j, 0] <= target_ends[j, 1] < b


@kernel
def weigh_boxes(boxes: Int32, source_factors: Float32, target_factors: Float32, merits: Float32) -> None:
    """Gives each box the logarithm of the product of its two lexical weights."""
    for n in range(len(boxes)):
        merit = 0.0
        for i in range(boxes[n, 0], boxes[n, 1]):
            merit += source_factors[i]
        for j in range(boxes[n, 2], boxes[n, 3]):
            merit += target_factors[j]
        merits[n] = merit


@kernel
def tally_boxes(
    boxes: Int32, entries: Int32, merits: Float32, around: tuple[Int32, ...], tallies: Float32, best: Int32
) -> None:
    """Adds each box to its entry's tally, and finds each entry's first box with the highest merit.

    A box is monotone, swapped or apart from the linked target words around it. Unlinked words are looked
    past, so that sparse links do not pass for reordering.
    """
    source_neighbours, target_neighbours, ends = around  # The last are the target words'.
    for n in range(len(boxes)):
        entry = entries[n]
        if tallies[entry, 0] == 0 or merits[n] > merits[best[entry]]:
            best[entry] = n
        left, right = source_neighbours[boxes[n, 0], 0], source_neighbours[boxes[n, 1] - 1, 1]
        before, after = target_neighbours[boxes[n, 2], 0], target_neighbours[boxes[n, 3] - 1, 1]
        to_previous = 0 if ends[before, 1] == left else 1 if ends[before, 0] == right >= 0 else 2
        to_next = 0 if ends[after, 0] == right else 1 if ends[after, 1] == left >= 0 else 2
        tallies[entry, 0] += 1
        tallies[entry, 1 + to_previous] += 1
        tallies[entry, 4 + to_next] += 1


@kernel
def add_tallies(phrases: Int32, numbers: Int32, tallies: Float32, first: int, sums: Float64) -> None:
    """Adds up the entries' tallies by phrase, for as many phrases from `first` on as there is room for."""
    for entry in range(len(phrases)):
        row = phrases[entry] - first
        if (row >= 0) & (row < len(sums)):  # One test is easier to predict than two.
            for column in range(sums.shape[1]):
                sums[row, column] += tallies[numbers[entry], column]


@kernel
def number_rows(rows: Int32, slots: Int32, firsts: Int32, numbers: Int32) -> int:
    """Numbers the distinct rows, notes where each first occurs, and counts them.

    `slots` is a hash table of their numbers. Its size is a power of two, and -1 marks a free slot.
    """
    count = 0
    for n in range(len(rows)):
        slot, same = 0, False
        for column in range(rows.shape[1]):
            slot = (slot + rows[n, column]) * _MULTIPLIER
            slot ^= slot >> 32
        while not same:
            slot, same = (slot + 1) & (len(slots) - 1), True
            if slots[slot] < 0:
                slots[slot], firsts[count], count = count, n, count + 1
            for column in range(rows.shape[1]):
                same &= rows[firsts[slots[slot]], column] == rows[n, column]
        numbers[n] = slots[slot]
    return count
