"""A document's mentions as the features see them: a string for each attribute of each."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from spanwright.arrays import Array, Keys
from spanwright.tasks.coref.english import GENDERS, PRONOUNS, SPEECH
from spanwright.tasks.lexicon import Lexicon
from spanwright.tasks.reading import Mention, Reading
from spanwright.text.keys import keys_of

_OPENS, _CLOSES = ("“", "``", "«", "„"), ("”", "''", "»")
_MOST_WORDS, _SPEAKER_REACH, _PRONOUN_REACH = 12, 12, 6


class Mentions(NamedTuple):
    """Each array has a row for each mention, in the order of the text."""

    strings: dict[str, list[str]]
    keys: dict[str, Keys]
    places: dict[str, Array]
    """Indices of tokens, sentences, quotations and mentions. -1 is none."""
    words: Keys
    """A bit for each of its content words, by their hashes."""


def _quotations(words: Sequence[str]) -> list[int]:
    """Count the quotation marks up to each token, so that an odd number is inside a quotation."""

    def step(count: int, word: str) -> int:
        if word in _OPENS:
            return count + 1 + count % 2
        return count + (word == '"' or (word in _CLOSES and count % 2))

    return list(accumulate(words, step, initial=0))[1:]


def _kind(reading: Reading, mention: Mention) -> str:
    if reading.words[mention.head] in PRONOUNS or reading.tags[mention.head] in ("PRON", "PRP", "PRP$"):
        return "pronoun"
    is_capital = reading.document.text[reading.starts[mention.head]].isupper()
    return "name" if is_capital and (reading.tags[mention.head] != "NOUN" or mention.head > mention.first) else "noun"


def _genders(reading: Reading, kinds: Sequence[str], heads: Sequence[str]) -> list[str]:
    """A name with no title takes the gender of the pronouns that tend to follow it."""
    words, mentions = reading.words, reading.mentions
    found = [
        PRONOUNS[head].gender
        if head in PRONOUNS
        else GENDERS.get(head) or GENDERS.get(words[each.first].rstrip("."), "") * (kind == "name")
        for each, kind, head in zip(mentions, kinds, heads, strict=True)
    ]
    votes: Counter[str] = Counter()
    for at, (kind, head) in enumerate(zip(kinds, heads, strict=True)):
        if kind == "name":
            near = range(at + 1, min(at + _PRONOUN_REACH, len(mentions)))
            after = next(
                (
                    found[each]
                    for each in near
                    if kinds[each] == "name" or (kinds[each] == "pronoun" and found[each] in ("he", "she"))
                ),
                "",
            )
            votes[head] += (after == "he") - (after == "she") if not found[at] else 0
    return [
        gender or ("he?" if votes[head] > 0 else "she?" if votes[head] < 0 else "") * (kind == "name")
        for gender, kind, head in zip(found, kinds, heads, strict=True)
    ]


def _speakers(reading: Reading, quotations: Sequence[int]) -> dict[int, int]:
    """Return, for a quotation, the mention that is the subject of a verb of speech beside it."""
    speakers: dict[int, int] = {}
    for number, mention in enumerate(reading.mentions):
        own, near = quotations[mention.head], range(max(mention.first - 1, 0), min(mention.end + 2, len(quotations)))
        if not own % 2 and any(reading.words[each] in SPEECH for each in (reading.heads[mention.head], *near)):
            if reading.deps[mention.head] in ("nmod:poss", "obl", "iobj", "nmod"):
                continue
            for token in (
                max(mention.first - _SPEAKER_REACH // 2, 0),
                min(mention.end + _SPEAKER_REACH, len(quotations) - 1),
            ):
                if quotations[token] != own:
                    speakers.setdefault(own + (1 if quotations[token] > own else -1), number)
    return speakers


def _of_its_words(reading: Reading, mention: Mention, kind: str) -> dict[str, str]:
    own, head = reading.words[mention.first : mention.end][:_MOST_WORDS], reading.words[mention.head]
    found = {"text": " ".join(own), "first": own[0], "length": str(min(len(own), 8))}
    found |= {"form": head, "person": "", "title": "", "name": head}
    if kind == "name":
        found |= {"form": kind, "title": own[0] if own[0].rstrip(".") in GENDERS else ""}
        found["name"] = next((word for word in own if word.rstrip(".") not in GENDERS and word != "the"), head)
    elif kind == "noun":
        tag = reading.tags[mention.first]
        found["form"] = f"{own[0] if tag in ('DET', 'PRON') else tag} {kind}"
    if head in PRONOUNS:
        return found | {"number": PRONOUNS[head].number, "person": PRONOUNS[head].person}
    is_plural = kind == "noun" and head.endswith(("s", "men", "people", "children")) and not head.endswith("ss")
    return found | {"number": "many" if is_plural or "and" in own[: mention.head - mention.first + 2] else "one"}


def describe(reading: Reading, lexicon: Lexicon) -> Mentions:
    words, tags, deps, mentions = reading.words, reading.tags, reading.deps, reading.mentions
    for each in mentions:  # The parser makes a name's first word its head, but the last says more.
        while each.head + 1 < each.end and deps[each.head + 1] == "flat":
            each.head += 1
    tops = [reading.heads[each.head] if deps[each.head] == "flat" else each.head for each in mentions]
    heads, kinds = [words[each.head] for each in mentions], [_kind(reading, each) for each in mentions]
    quotations, counts = _quotations(words), Counter(heads)
    speakers, padded = _speakers(reading, quotations), [*words, ""]
    rows = [_of_its_words(reading, *each) for each in zip(mentions, kinds, strict=True)]
    strings = {name: [row[name] for row in rows] for name in rows[0]} | {
        "head": heads,
        "kind": kinds,
        "gender": _genders(reading, kinds, heads),
        "before": [padded[each.first - 1] for each in mentions],
        "after": [padded[each.end] for each in mentions],
        "role": [deps[top] for top in tops],
        "governor": [words[reading.heads[top]] for top in tops],
        "quoted": [str(quotations[each.head] % 2) for each in mentions],
        "count": [str(counts[head].bit_length()) for head in heads],
        "class": ["".join(lexicon.classes(reading, each.head, slice(1, 2))) for each in mentions],
    }
    spoken = [quotations[each.head] for each in mentions]
    places = {name: [getattr(each, name) for each in mentions] for name in ("first", "end", "sentence")}
    places |= {"top": tops, "governor": [reading.heads[top] for top in tops], "quotation": spoken}
    places["speaker"] = [speakers.get(each, -1) for each in spoken]
    bits = np.uint64(1) << (keys_of(words) >> np.uint64(58))
    bits *= np.isin(tags, ("NOUN", "PROPN", "ADJ", "NUM")) | (not any(tags))
    return Mentions(
        strings,
        {name: keys_of(values) for name, values in strings.items()},
        {name: np.array(values, np.int64) for name, values in places.items()},
        np.array([np.bitwise_or.reduce(bits[each.first : each.end][:_MOST_WORDS]) for each in mentions], np.uint64),
    )
