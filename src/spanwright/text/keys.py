"""Strings and tuples as 64-bit keys, and the hash table that numbers them.

A parser's file holds weights by their keys, so the hash function is part of the format.
"""

from collections.abc import Sequence

import numpy as np

from spanwright.arrays import Codes, Ints, Keys, Offsets, bounds_of, with_room
from spanwright.jit import inline, kernel, signed
from spanwright.lanes import prefetch
from spanwright.text.characters import encode

SEED = np.uint64(0x243F6A8885A308D3)
NO_KEY = np.uint64(0)
"""Stands for "nothing here". Its id is always 0."""

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_ONE = np.uint64(1)
# A slot holds the high bits of a key, and an id in the low bits. The key's low bits choose the slot.
_ID_BITS = np.uint64(28)
_ID_MASK = (_ONE << _ID_BITS) - _ONE
_LOOK_AHEAD = 16
_CACHED_SLOTS = 2**20 - 1


@inline
def extend(key: np.uint64, value: int | np.uint64) -> np.uint64:
    """Return the key of a sequence with `value` appended."""
    mixed = (key ^ np.uint64(value)) * _ODD
    return mixed ^ (mixed >> _HALF)


@inline
def _holds_another(slot: np.uint64, key: np.uint64) -> bool:
    # A product, since the compiler would make "different and not empty" two branches that can't be predicted.
    return bool(((slot ^ key) >> _ID_BITS) * (slot & _ID_MASK) != NO_KEY)


@inline
def _slot_of(slots: Keys, key: np.uint64) -> np.uint64:
    """Return the slot that holds `key`, or the empty one where it belongs."""
    last = np.uint64(len(slots) - 1)
    slot = key & last
    while _holds_another(slots[slot], key):
        slot = (slot + _ONE) & last
    return slot


@inline
def find_key(slots: Keys, key: np.uint64) -> int:
    """Return the id of `key` in a table's slots, or 0."""
    return signed(slots[_slot_of(slots, key)] & _ID_MASK)


@kernel
def number_keys(slots: Keys, known: Keys, size: int, grow: bool, keys: Keys, ids: Ints, firsts: Offsets) -> int:
    """Write each key's id. With `grow`, add new keys, write where each first stands, and return their number."""
    last = np.uint64(len(slots) - 1)
    added = 0
    for i in range(len(keys)):
        if i + _LOOK_AHEAD < len(keys):
            prefetch(slots, keys[i + _LOOK_AHEAD] & last)
        key = keys[i]
        slot = _slot_of(slots, key)
        if grow and slots[slot] == NO_KEY and key != NO_KEY:
            slots[slot] = (key & ~_ID_MASK) | np.uint64(size + added)
            known[size + added] = key
            firsts[added] = i
            added += 1
        ids[i] = slots[slot] & _ID_MASK
    return added


@kernel
def hash_ranges(codes: Codes, starts: Offsets, ends: Offsets, keys: Keys) -> None:
    for i in range(len(starts)):
        key = SEED
        for position in range(starts[i], ends[i]):
            key = extend(key, codes[np.uint64(position)])
        keys[i] = key


def range_keys(codes: Codes, starts: Offsets, ends: Offsets) -> Keys:
    """Return the key of each `codes[start:end]`."""
    keys = np.empty(len(starts), np.uint64)
    hash_ranges(codes, starts, ends, keys)
    return keys


def encode_strings(strings: Sequence[str]) -> tuple[Codes, Offsets, Offsets]:
    """Return the strings' code points, end to end, with the start and end of each."""
    bounds = bounds_of([len(string) for string in strings])
    return encode("".join(strings)), bounds[:-1], bounds[1:]


def keys_of(strings: Sequence[str]) -> Keys:
    return range_keys(*encode_strings(strings))


class KeyTable:
    """Gives keys the ids 1, 2, 3... in the order that they are first added. `keys[id]` is the key."""

    def __init__(self, keys: Keys | None = None) -> None:
        self.size = 1
        self.keys: Keys = np.zeros(1, np.uint64)
        self.slots: Keys = np.zeros(16, np.uint64)
        if keys is not None:
            self.add(keys)

    def find(self, keys: Keys) -> Ints:
        """Return each key's id, or 0 if it was never added."""
        ids = np.empty(len(keys), np.int32)
        number_keys(self.slots, self.keys, self.size, False, keys, ids, NO_FIRSTS)
        return ids

    def add(self, keys: Keys) -> tuple[Ints, Offsets]:
        """Return each key's id, and for each new id the index in `keys` where it first stands."""
        most = self.size + len(keys)
        if most > len(self.keys) or 2 * most > len(self.slots):
            self._make_room(most)
        ids, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
        added = number_keys(self.slots, self.keys, self.size, True, keys, ids, firsts)
        self.size += added
        return ids, firsts[:added]

    def _make_room(self, most: int) -> None:
        if most > _ID_MASK:
            raise MemoryError(f"more than {_ID_MASK:,} distinct words or features")
        self.keys = with_room(self.keys, most)
        if 2 * most > len(self.slots):
            # Each collision is a mispredicted branch, so tables that are small enough for the cache stay nearly empty.
            self.slots = np.zeros(1 << max(2 * most, min(8 * most, _CACHED_SLOTS)).bit_length(), np.uint64)
            ids, firsts = np.empty(self.size, np.int32), np.empty(self.size, np.int64)
            number_keys(self.slots, self.keys, 1, True, self.keys[1 : self.size], ids, firsts)


NO_FIRSTS = np.empty(0, np.int64)
