"""Where sentences start and end."""

from collections.abc import Iterable

import numpy as np

from spanwright.arrays import Array, Codes, Flags, Keys, Offsets
from spanwright.jit import inline, kernel
from spanwright.text.characters import CAPITAL, CLOSER, DIGIT, KIND, LOWER, NEWLINE, SMALL, STOP, TABLE
from spanwright.text.keys import SEED, KeyTable, extend, find_key, keys_of, range_keys

ABBREVIATIONS = """
    al approx ca cf eq eqs etc fig figs incl no nos pp ref refs resp tab viz vol vs
    sp spp ssp subsp var cv bv str
    capt col dr gen gov hon jr lt messrs mr mrs ms mt prof rep rev sen sgt sr st
    assn ave bros co corp dept inc ltd univ
    jan feb apr aug sep sept oct nov dec calif fla
    bzw ggf hr nr usw vgl mme mlle sra dra
""".split()  # noqa: SIM905
# After an abbreviation or an initial, only one of these words starts a new sentence.
_OPENERS = """
    after all also although among an and as at based because both but by during each finally for from further
    furthermore he here his however if in it its moreover most no of on one our patients she since some such that the
    their there therefore these they this those thus to together treatment two using we when whereas while with
""".split()  # noqa: SIM905
_PERIOD = ord(".")
_RETURN, _LINE_FEED = ord("\r"), ord("\n")
# The widths at which editors and mail programs wrap a paragraph.
_NARROWEST_WRAP, _WIDEST_WRAP = 40, 132
_LONGEST_WORD = 40


@inline
def _word_at(codes: Codes, table: Array, start: int, end: int) -> tuple[np.uint64, int, int]:
    """Return the lower-case key and the length of the word at `start`, and how many capitals and digits it has."""
    key, position, tall = SEED, start, 0
    while position < min(end, start + _LONGEST_WORD) and table[codes[position], KIND] >= CAPITAL:
        key = extend(key, table[codes[position], LOWER])
        tall += table[codes[position], KIND] == CAPITAL or table[codes[position], KIND] == DIGIT
        position += 1
    return key, position - start, tall


@inline
def _after_spaces(codes: Codes, table: Array, position: int, end: int) -> tuple[int, int]:
    """Return the next position that isn't white space, and the number of line ends on the way."""
    lines = 0
    while position < end and table[codes[position], KIND] <= NEWLINE:
        in_crlf = codes[position] == _RETURN and position + 1 < end and codes[position + 1] == _LINE_FEED
        lines += table[codes[position], KIND] == NEWLINE and not in_crlf
        position += 1
    return position, lines


@kernel
def split_sentences(
    codes: Codes, table: Array, abbreviations: Keys, openers: Keys, blocks: Offsets, starts: Offsets, ends: Offsets
) -> int:
    count = 0
    for block in range(len(blocks) - 1):
        end = blocks[block + 1]
        start, _ = _after_spaces(codes, table, blocks[block], end)
        position = line_start = start
        wrapped = False
        while position < end:
            kind = table[codes[np.uint64(position)], KIND]
            if kind != STOP and kind != NEWLINE:
                position += 1
                continue
            stop = position
            while position < end and STOP <= table[codes[position], KIND] <= CLOSER:
                position += 1
            cut = position
            position, lines = _after_spaces(codes, table, cut, end)
            if position == end:
                break
            next_key, next_length, next_tall = _word_at(codes, table, position, end)
            # Names such as p53 and mRNA start sentences, but plain lower-case words don't.
            goes_on = table[codes[position], KIND] == SMALL and next_tall == 0
            if kind == NEWLINE:
                width = cut - line_start
                if _NARROWEST_WRAP <= width <= _WIDEST_WRAP and not wrapped:
                    # A full line is wrapped if it or the one after it stops in mid-sentence before a small letter.
                    ahead = position
                    while ahead < end and table[codes[ahead], KIND] != NEWLINE:
                        ahead += 1
                    open_ended = table[codes[ahead - 1], KIND] != STOP
                    ahead, _ = _after_spaces(codes, table, ahead, end)
                    wrapped = goes_on or (open_ended and ahead < end and table[codes[ahead], KIND] == SMALL)
                breaks = not (wrapped and _NARROWEST_WRAP <= width <= _WIDEST_WRAP)
            elif position == cut:
                breaks = codes[stop] > 0x2026 and table[codes[position], KIND] != DIGIT
            elif goes_on:
                breaks = False
            elif codes[stop] == _PERIOD:
                word = stop
                while word > max(start, stop - _LONGEST_WORD) and table[codes[word - 1], KIND] >= CAPITAL:
                    word -= 1
                key, length, tall = _word_at(codes, table, word, stop)
                dotted = word > start + 1 and codes[word - 1] == _PERIOD and table[codes[word - 2], KIND] >= CAPITAL
                lettered = length > 0 and CAPITAL <= table[codes[word], KIND] <= SMALL
                initial = lettered and (length == 1 or (length == 2 and dotted))
                # "MS." and "NO." end sentences; "Ms." and "No." don't.
                listed = (tall < 2 or not lettered) and find_key(abbreviations, key) > 0
                heading = next_tall == next_length > 5
                opens = next_tall == 1 and find_key(openers, next_key) > 0
                numbering = word == start and 0 < length <= 3 and not lettered and tall == length
                breaks = not numbering and (not (initial or listed) or opens or heading)
            else:
                breaks = True
            if lines > 0:
                line_start = position
            if breaks or lines > 1:
                starts[count], ends[count] = start, cut
                count += 1
                start = position
        if start < end:
            starts[count], ends[count] = start, end
            count += 1
    return count


class SentenceSplitter:
    """Splits after a full stop that isn't an abbreviation's, and at line ends other than a wrapped paragraph's."""

    def __init__(self, abbreviations: Iterable[str] = ()) -> None:
        words = [*ABBREVIATIONS, *(word.lower().removesuffix(".") for word in abbreviations)]
        self._listed = KeyTable(keys_of(words))
        self.abbreviations = self._listed.slots
        self.openers = KeyTable(keys_of(_OPENERS)).slots

    def __call__(self, codes: Codes, blocks: Offsets) -> tuple[Offsets, Offsets]:
        """Return the sentences' starts and ends. None crosses a bound in `blocks`. One may end in white space."""
        starts, ends = np.empty(len(codes), np.int64), np.empty(len(codes), np.int64)
        count = split_sentences(codes, TABLE, self.abbreviations, self.openers, blocks, starts, ends)
        return starts[:count], ends[:count]

    def abbreviated(self, codes: Codes, starts: Offsets, ends: Offsets) -> Flags:
        """Say which words are listed abbreviations or initials, with a full stop after them."""
        listed = self._listed.find(range_keys(TABLE[codes, LOWER], starts, ends)) > 0
        initial = (ends - starts == 1) & np.isin(TABLE[codes[starts], KIND], (CAPITAL, SMALL))
        found: Flags = (listed | initial) & (np.append(codes, 0)[ends] == _PERIOD)
        return found
