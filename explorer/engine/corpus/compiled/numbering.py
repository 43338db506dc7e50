"""Numbers the tokens of text that is already tokenised, without making a Python string of each."""

import unicodedata

import numpy as np

from explorer.engine.arrays import Int32, Int64, UInt8
from explorer.engine.corpus.text import Text, Vocabulary
from explorer.engine.kernels import kernel, uint64

_END = 0xFF  # of a line; UTF-8 never uses this byte


def split_at_spaces(lines: list[str]) -> Text:
    """The same as `Text.of` on what a tokenised `Tokenizer` makes of each line, several times faster."""
    encoded = (unicodedata.normalize("NFC", line).encode(errors="surrogatepass") for line in lines)
    data = bytes([_END]).join([*encoded, b""])
    room = len(data) // 2 + 1
    ids, spans = np.empty(room, np.int32), np.empty((room, 2), np.int64)
    offsets, slots = np.zeros(len(lines) + 1, np.int64), np.zeros(2 << (room // 8).bit_length(), np.int32)
    while (size := _number(np.frombuffer(data, np.uint8), slots, ids, offsets, spans)) < 0:
        slots = np.zeros(8 * len(slots), np.int32)
    words = [data[start:stop].decode(errors="surrogatepass") for start, stop in spans[:size].tolist()]
    return Text(Vocabulary(words), ids[: offsets[-1]], offsets)


@kernel
def _number(data: UInt8, slots: Int32, ids: Int32, offsets: Int64, spans: Int64) -> int:
    """Returns the number of words, or -1 if the hash table `slots`, which holds ids + 1, gets half full."""
    size = tokens = line = start = hashed = 0
    for at, byte in enumerate(data):
        if byte != 32 and byte != 9 and byte != _END:
            hashed = (hashed ^ byte) * 1_099_511_628_211  # FNV-1a
            continue
        if at > start:
            slot = hashed ^ hashed >> 32
            while True:
                slot = (slot + 1) & (len(slots) - 1)
                word = slots[slot] - 1
                if word < 0:
                    word, spans[size, 0], spans[size, 1] = size, start, at
                    slots[slot] = size = size + 1
                    break
                first, same = spans[word, 0], 0
                if spans[word, 1] - first == at - start:
                    while same < at - start and data[uint64(first + same)] == data[uint64(start + same)]:
                        same += 1
                if same == at - start:
                    break
            if 2 * size > len(slots):
                return -1
            ids[tokens] = word
            tokens += 1
        if byte == _END:
            line += 1
            offsets[line] = tokens
        start, hashed = at + 1, 0
    return size
