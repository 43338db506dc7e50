"""These kernels count the n-grams that translations share with their references, for BLEU and chrF."""

import numpy as np

from explorer.engine.arrays import Int32, Int64
from explorer.engine.corpus.text import Text
from explorer.engine.kernels import kernel

_FREE = -2  # No key has this value, not even an unknown word's after slot 0.


def clipped_matches(translations: Text, sentences: Int64, references: Text, rows: Int64, order: int) -> Int32:
    """(translations, order) matches; an n-gram counts as often as it occurs in one reference, at most.

    `sentences` is (translations,), and `rows` is (all sentences, references): each sentence's references.
    """
    room = 4 * order * int(references.lengths[rows].sum(axis=1).max()) + 4
    keys, allowed, used, users = np.empty((4, room), np.int64)
    matches = np.zeros((len(translations), order), np.int32)
    _match(
        translations.ids, translations.offsets, sentences, references.ids, references.offsets, rows,
        keys, allowed, used, users, matches,
    )  # fmt: skip
    return matches


@kernel
def _match(
    ids: Int32, offsets: Int64, sentences: Int64, reference_ids: Int32, reference_offsets: Int64, rows: Int64,
    keys: Int64, allowed: Int64, used: Int64, users: Int64, matches: Int32,
) -> None:  # fmt: skip
    """Keeps one sentence's reference n-grams as a trie in a hash table, where a node is its slot.

    `used` counts a node's occurrences in the text named by `users`, which saves clearing it for each text.
    """
    order, size, user = matches.shape[1], 2, 0
    for translation in range(len(sentences)):
        sentence = sentences[translation]
        if translation == 0 or sentence != sentences[translation - 1]:
            nodes, size = 0, 2
            for row in rows[sentence]:
                nodes += order * (reference_offsets[row + 1] - reference_offsets[row])
            while size < 2 * nodes:
                size *= 2
            for slot in range(size):
                keys[slot], allowed[slot], users[slot] = _FREE, 0, 0
            for row in rows[sentence]:
                user += 1
                stop = reference_offsets[row + 1]
                for start in range(reference_offsets[row], stop):
                    node = size
                    for position in range(start, min(start + order, stop)):
                        key = (node << 32) + reference_ids[position]
                        node = _slot(keys, size, key)
                        used[node] = used[node] + 1 if users[node] == user else 1
                        keys[node], users[node], allowed[node] = key, user, max(allowed[node], used[node])
        user += 1
        stop = offsets[translation + 1]
        for start in range(offsets[translation], stop):
            node = size
            for position in range(start, min(start + order, stop)):
                node = _slot(keys, size, (node << 32) + ids[position])
                if allowed[node] == 0:
                    break
                used[node] = used[node] + 1 if users[node] == user else 1
                users[node] = user
                matches[translation, position - start] += used[node] <= allowed[node]


@kernel
def _slot(keys: Int64, size: int, key: int) -> int:
    slot = ((key * 0x2545F4914F6CDD1D) >> 36) & (size - 1)
    while keys[slot] != key and keys[slot] != _FREE:
        slot = (slot + 1) & (size - 1)
    return slot
