"""Training a chain over tokens: what the entity and tag tasks share when they learn."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from spanwright.arrays import Flags, Floats
from spanwright.errors import InputError, UsageError
from spanwright.features.corpus import EncodedCorpus
from spanwright.features.space import FeatureSpace
from spanwright.features.stored import restore_space, store_space
from spanwright.features.templates import BIAS, ITEM_TEMPLATE, Template
from spanwright.lanes import padded
from spanwright.learners.base import Examples, Weights, finite
from spanwright.learners.catalogue import Learner
from spanwright.structures.chain import Chain, Labelling, LabelRules
from spanwright.structures.shapes import Shape, Skip
from spanwright.tasks.base import Job
from spanwright.tasks.chain_examples import ChainExamples, LabelledBatch, TiedExamples, end_to_end
from spanwright.tasks.chain_model import BlockState, ChainState
from spanwright.tasks.columns import IN_WORD, SYNTAX_COLUMNS, TERMS, ColumnReader, corpus_columns, number_scales
from spanwright.tasks.induction import induce
from spanwright.tasks.recipes import checked_templates
from spanwright.tasks.settings import FeatureSettings

MOST_LABELS = 1024
MOST_WEIGHTS = 1 << 30


def check_label_count(labels: int) -> None:
    """Refuse a label set whose transitions alone would take too long."""
    if labels > MOST_LABELS:
        raise InputError(
            f"The corpus needs {labels:,} tags, and the limit is {MOST_LABELS:,} (an entity type takes four). "
            "Check that the right column is read (--label-column), or merge labels (--merge)."
        )


def encode_corpus(
    job: Job, space: FeatureSpace, batches: Sequence[LabelledBatch], tokens: int, numbers: Mapping[str, float]
) -> EncodedCorpus:
    read_columns = ColumnReader(space, job.knowledge, numbers, grow=True)
    with_columns = ((batch.tokens, read_columns(batch.tokens, batch.columns)) for batch in batches)
    optional = [{IN_WORD, *SYNTAX_COLUMNS, *corpus_columns(job.documents)}, {TERMS}]
    return EncodedCorpus(space, with_columns, tokens, optional, job.knowledge.lookups, room=job.room)


def train_chain(
    job: Job,
    learner: Learner,
    shape: Shape,
    rules: LabelRules,
    templates: Sequence[Template],
    batches: Sequence[LabelledBatch],
    earlier: ChainState | None = None,
) -> ChainState:
    """Learn weights, and keep the features that matter. An `earlier` model's labels are the first of these."""
    chain, sequences = shape.chain(rules), end_to_end(batches, job.room)
    tokens = len(sequences.labels)
    numbers = number_scales(job.documents, job.features.numbers) | (earlier.numbers if earlier else {})
    transitions = job.features.transitions
    kinds = [templates, checked_templates([BIAS, *transitions], job) if transitions and chain.has_token_edges else [()]]
    kinds += [[()]] * (len(chain.widths) - 2)
    corpora: list[EncodedCorpus | None] = []
    for kind, own in enumerate(kinds):
        space = _space(own, earlier.blocks[kind] if earlier else None)
        known = len(space)
        corpus = encode_corpus(job, space, batches, tokens, numbers) if kind == 0 or space.templates != [()] else None
        if corpus and job.features.min_count > 1:
            corpus.drop_rare_features(job.features.min_count, first=known)
        corpora.append(corpus)

    def examples_with(nodes: EncodedCorpus) -> ChainExamples:
        return ChainExamples([nodes, *corpora[1:]], chain, sequences, partial(_copy_earlier, earlier, chain))

    def tied(examples: ChainExamples) -> Examples[Labelling]:
        return TiedExamples(examples, batches, shape.cliques) if isinstance(shape, Skip) else examples

    nodes = corpora[0]
    assert nodes
    if job.features.induce:
        _check_size(corpora, chain)
        nodes = corpora[0] = induce(nodes, job.features.induce, examples_with, lambda some: learner.fit(some, job.run))
    _check_size(corpora, chain)
    learned = learner.fit(tied(examples_with(nodes)), job.run)
    blocks = [
        _stored(corpus, weights, *block_shape, learned.scale, job.features)
        for corpus, weights, block_shape in zip(corpora, learned.weights, chain.block_shapes, strict=True)
    ]
    notes = {"tokens": sequences.training_tokens, **learned.notes, "features": nodes.features - 1}
    return ChainState(shape, blocks, numbers, notes)


def _space(templates: Sequence[Template], earlier: BlockState | None) -> FeatureSpace:
    """Return a space in which an earlier model's features keep their rows."""
    if earlier is None:
        return FeatureSpace(templates)
    known = restore_space(earlier.features)
    if ITEM_TEMPLATE in templates and ITEM_TEMPLATE not in known.templates:
        raise UsageError("With CRFsuite's data, --from needs a model that learned from such data.")
    space = FeatureSpace(list(dict.fromkeys([*known.templates, *templates])), known.lexicon)
    space.add(np.pad(known.definitions[1:], ((0, 0), (0, space.columns - known.columns))))
    return space


def _copy_earlier(earlier: ChainState | None, chain: Chain, weights: Weights) -> None:
    if earlier:
        nodes, edges = (block.weights for block in earlier.blocks)
        labels = nodes.shape[2]
        weights.blocks[0][1 : len(nodes) + 1, :labels] = nodes[:, 0]
        blocks = weights.blocks[1].reshape(-1, chain.labels + 2, chain.width)
        blocks[1 : len(edges) + 1, [*range(labels), -2, -1], :labels] = edges


def _check_size(corpora: Sequence[EncodedCorpus | None], chain: Chain) -> None:
    weights = sum(corpus.features * width for corpus, width in zip(corpora, chain.widths, strict=True) if corpus)
    if weights > MOST_WEIGHTS:
        raise InputError(
            f"These features with {chain.labels:,} tags need {weights:,} weights, and the limit is {MOST_WEIGHTS:,}. "
            "Merge labels (--merge), or raise min_count under [features] in the settings."
        )


def _varied(weights: Floats, least: float) -> Flags:
    """Flag the features whose weights differ by more than `least`. Adding a constant to all changes no probability."""
    varied = np.empty(len(weights), np.bool_)
    for block in range(0, len(weights), 4096):  # NumPy is slow along short rows, and a block's columns stay in cache.
        some = weights[block : block + 4096]
        varied[block : block + 4096] = np.ptp(some.reshape(len(some), -1).T.copy(), axis=0) > least
    return varied


def shared_block(weights: Floats) -> BlockState:
    """Store the (rows, columns) of a shared part."""
    space = FeatureSpace([()])
    space.add(np.zeros((1, space.columns), np.int32))
    return BlockState(store_space(space), weights[None].astype(np.float32))


def _stored(
    corpus: EncodedCorpus | None, weights: Floats, rows: int, columns: int, scale: float, settings: FeatureSettings
) -> BlockState:
    weights = finite(weights.reshape(-1, rows, padded(columns))[:, :, :columns])
    if corpus is None:
        return shared_block(weights[1] * np.float32(scale))
    kept, kept_rows = corpus.subspace(_varied(weights, settings.prune / scale), all_templates=not settings.induce)
    largest = np.finfo(np.float16).max
    return BlockState(
        store_space(kept), np.clip(weights[kept_rows[1:]] * np.float32(scale), -largest, largest).astype(np.float16)
    )
