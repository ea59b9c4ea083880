"""The parts that each stage of the parser scores: all arcs, to prune them; trees over the rest; and labels."""

import numpy as np

from spanwright.arrays import NOBODY, ROOT, Array, Flags, Floats, Ints, Offsets, bounds_of, ranges
from spanwright.features.hashed import MOST_TAGS, Columns, HashedFeatures
from spanwright.features.sparse import Rows
from spanwright.features.spelling import Speller
from spanwright.formats.schemes import coded
from spanwright.jit import kernel
from spanwright.structures.eisner import Arcs
from spanwright.tasks.parsing.recipes import SPELLED
from spanwright.text.batch import TokenBatch
from spanwright.text.keys import keys_of, range_keys

LONGEST_SENTENCE = 150
"""A longer one is parsed in pieces."""
_MOST_HEADS, _FAINTEST, _FAINTEST_IN_TRAINING = 8, 4.0, 6.0
"""An arc is pruned if its score is this far below that of the token's best. Training learns from more rivals."""
_SIBLING_REACH = 4
_SPELL = Speller(list(SPELLED.values()))


def token_columns(batch: TokenBatch, tag_numbers: dict[str, int]) -> Columns:
    """The batch's documents all have tokens. Its empty sentences go, and its long ones are cut evenly."""
    spelled = _SPELL(batch.codes, batch.starts, batch.ends)
    distinct, indices = coded(
        [tag or "" for tokens in batch.given if tokens for tag in tokens.tags or [None] * len(tokens)]
    )
    keys = range_keys(spelled.codes, spelled.starts, spelled.ends).reshape(-1, len(SPELLED))
    numbers = np.array([tag_numbers.get(tag, len(tag_numbers)) % MOST_TAGS for tag in distinct], np.int32)
    bounds = np.unique(batch.sentence_bounds)
    for start, length in (
        zip(bounds[:-1], np.diff(bounds), strict=True) if np.diff(bounds).max() > LONGEST_SENTENCE else ()
    ):
        pieces = -(-length // LONGEST_SENTENCE)
        bounds = np.union1d(bounds, start + np.arange(pieces) * length // pieces) if pieces > 1 else bounds
    return Columns(np.column_stack([keys, keys_of(distinct)[indices]]), numbers[indices], bounds)


def all_arcs(bounds: Offsets) -> Arcs:
    """Each token has as many candidates as its sentence has tokens: the root, and then the others."""
    sizes = np.diff(bounds)
    starts, counts = bounds[:-1].repeat(sizes), sizes.repeat(sizes)
    modifiers, heads = np.arange(bounds[-1], dtype=np.int32).repeat(counts), ranges(starts - 1, starts + counts - 1)
    heads += heads >= modifiers
    heads[bounds_of(counts)[:-1]] = ROOT
    return Arcs(heads.astype(np.int32), modifiers, bounds)


@kernel
def _keep_best(arcs: Arcs, scores: Floats, faintest: float, kept: Flags) -> None:
    arc = 0
    for sentence in range(len(arcs.bounds) - 1):
        n = arcs.bounds[sentence + 1] - arcs.bounds[sentence]
        for _ in range(n):
            floor = -np.inf
            for rank in range(min(_MOST_HEADS, n)):
                best = -1
                for i in range(arc, arc + n):
                    if not kept[i] and (best < 0 or scores[i] > scores[best]):
                        best = i
                floor = scores[best] - faintest if rank == 0 else floor
                if scores[best] < floor:
                    break
                kept[best] = True
            arc += n


def pruned(arcs: Arcs, scores: Floats, gold: Ints | None = None) -> Flags:
    """Flag each token's likeliest heads, and in training the gold's."""
    kept = np.zeros(len(scores), np.bool_)
    _keep_best(arcs, scores, _FAINTEST if gold is None else _FAINTEST_IN_TRAINING, kept)
    return kept if gold is None else kept | (arcs.heads == gold[arcs.modifiers])


def chain_arcs(arcs: Arcs) -> Flags:
    """Flag the tree in which each token hangs on the one before. With it, some tree always survives pruning."""
    is_first = np.zeros(arcs.bounds[-1] + 1, np.bool_)
    is_first[arcs.bounds] = True
    flags: Flags = arcs.heads == np.where(is_first[arcs.modifiers], ROOT, arcs.modifiers - 1)
    return flags


def label_features(features: HashedFeatures, tokens: Columns, heads: Ints, dropout: float = 0.0, seed: int = 0) -> Rows:
    """Return one row of features for each token's arc."""
    everyone, children = np.arange(len(heads)), np.flatnonzero(heads != ROOT)
    by_head = children[heads[children].argsort(kind="stable")]
    groups: list[tuple[int, Array, Array]] = [
        (0, everyone, np.append(heads, NOBODY)[heads]),
        (1, heads[children], children),
    ]
    for gap in range(1, _SIBLING_REACH + 1):
        one, other = by_head[:-gap], by_head[gap:]
        same = heads[one] == heads[other]
        groups += (2, one[same], other[same]), (2, other[same], one[same])
    parts = np.concatenate([np.column_stack([0 * own + kind, heads[own], own, others]) for kind, own, others in groups])
    parts = parts[parts[:, 2].argsort(kind="stable")].astype(np.int32)
    rows = features(tokens, parts, dropout, seed)
    return rows._replace(bounds=rows.bounds[parts[:, 2].searchsorted(np.arange(len(heads) + 1))])


def kept_arcs(arcs: Arcs, kept: Flags) -> Arcs:
    return Arcs(arcs.heads[kept], arcs.modifiers[kept], arcs.bounds)
