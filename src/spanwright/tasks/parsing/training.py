"""Training a parser's three stages, each through the shared learners."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Generic

import numpy as np

from spanwright.arrays import ROOT, Array, Flags, Ints, Offsets, bounds_of, ranges
from spanwright.document import Document
from spanwright.errors import InputError, UsageError, log
from spanwright.features.hashed import Columns, HashedFeatures
from spanwright.features.sparse import Rows
from spanwright.lanes import padded
from spanwright.learners.base import Design, Gold, Weights
from spanwright.learners.catalogue import AdaGrad, Learner
from spanwright.structures.base import Structure
from spanwright.structures.choice import Choice, Choices
from spanwright.structures.classes import Classes
from spanwright.structures.eisner import Arcs, arc_parts
from spanwright.structures.trees import NON_PROJECTIVE, GoldTrees, Trees, TreeStructure
from spanwright.tasks.base import Job
from spanwright.tasks.chain_training import check_label_count
from spanwright.tasks.parsing import recipes
from spanwright.tasks.parsing.parser import ParseState, Stage, StoredStage, sentence_groups
from spanwright.tasks.parsing.stages import all_arcs, label_features, token_columns
from spanwright.text.batch import SEGMENT

_PRUNING = AdaGrad(passes=2, dropout=0.1, calibrate=False, rate=0.08, margin=0)
_LABELLING = AdaGrad(passes=5, dropout=0.2, calibrate=False, rate=0.1, margin=2)
_CROSSING_SHARE = 0.04
_LEAST_WEIGHTS = 0.08, 0.075, 0.25
"""Smaller ones are not saved, in each stage."""


class Treebank:
    """The sentences that are whole trees. `heads` index its tokens."""

    def __init__(self, documents: Sequence[Document], tag_numbers: dict[str, int]) -> None:
        batch = SEGMENT(documents)
        columns, layers = token_columns(batch, tag_numbers), [each for each in batch.given if each]
        heads = np.array([-1 if head is None else head for each in layers for head in each.heads or ()], np.int64)
        heads += np.repeat(batch.document_bounds[:-1], np.diff(batch.document_bounds)) * (heads >= 0)
        sentences, tokens = (
            np.repeat(np.arange(len(columns.bounds) - 1), np.diff(columns.bounds)),
            np.arange(len(heads)),
        )
        inside = (heads >= columns.bounds[sentences]) & (heads < columns.bounds[sentences + 1])
        tops = heads = np.where(inside, heads, tokens)
        for _ in range(8):
            tops = tops[tops]
        faults = np.bincount(sentences, ~inside | (heads[tops] != tops)) + (
            np.bincount(sentences, heads == tokens) != 1
        )
        if faults.all():
            raise InputError("No sentence of the corpus is a whole tree with one root. Check its heads and sentences.")
        if faults.any():
            problem = "are too long, or not whole trees with one root, and are not learned"
            log.warning("%s of %s sentences %s.", f"{np.count_nonzero(faults):,}", f"{len(faults):,}", problem)
        self.tokens, places = columns.select(np.flatnonzero(faults == 0))
        self.heads = (
            np.where(heads == tokens, ROOT, heads - tokens)[places] + np.arange(len(places)) * (heads != tokens)[places]
        )
        names = [dep or "" for each in layers for dep in each.deps or [None] * len(each)]
        self.labels, self.deps = np.unique(np.array(names, object)[places], return_inverse=True)

    def select(self, sentences: Offsets) -> tuple[Columns, Offsets, Ints]:
        """Return some sentences, the places of their tokens, and their heads among them."""
        tokens, places = self.tokens.select(sentences)
        return tokens, places, _moved(self.heads[places], np.arange(len(places)) - places)

    def crossing_share(self) -> float:
        """Estimate the share of arcs that a projective parser must lose: those over a token that points past them."""
        tokens = np.flatnonzero(self.heads != ROOT)
        lows, highs = np.sort([tokens, self.heads[tokens]], axis=0)
        owners, inner = np.repeat(np.arange(len(tokens)), highs - lows - 1), self.heads[ranges(lows + 1, highs)]
        return len(np.unique(owners[(inner < lows[owners]) | (inner > highs[owners])])) / len(self.heads)


def _moved(heads: Array, shifts: Array) -> Ints:
    return np.where(heads == ROOT, ROOT, heads + shifts).astype(np.int32)


class _Examples(Generic[Gold]):
    """Each example is a sentence, whose features `make` lists afresh."""

    def __init__(
        self,
        structure: Structure[Gold],
        bank: Treebank,
        shape: tuple[int, int],
        make: Callable[[Offsets, float, int], tuple[Rows, Gold]],
    ) -> None:
        self.structure, self._shape, self._make = structure, shape, make
        self.sizes = np.diff(bank.tokens.bounds)
        self.documents: Offsets = np.arange(len(self.sizes))
        self.dev: Flags = np.zeros(len(self.sizes), np.bool_)
        self.paces: Sequence[float] = (1.0,)

    def first_weights(self) -> Weights:
        return Weights([self._shape])

    def batch(self, examples: Offsets, dropout: float = 0.0, seed: int = 0) -> tuple[Design, Gold]:
        features, gold = self._make(examples, dropout, seed)
        return (features,), gold


def train_parser(job: Job) -> ParseState:
    documents = [each for each in job.documents if each.tokens and each.tokens.heads]
    if not documents:
        raise InputError("The corpus has no parses. Give a treebank, such as a CoNLL-U file.")
    counts = Counter(tag for each in documents if each.tokens for tag in each.tokens.tags or () if tag)
    tags = [tag for tag, _ in counts.most_common()]
    bank = Treebank(documents, {tag: number for number, tag in enumerate(tags)})
    check_label_count(len(bank.labels))
    decoder = job.parse.decoder
    if decoder is None and job.parse.order is None and bank.crossing_share() > _CROSSING_SHARE:
        log.info("Many arcs cross, so the parser is non-projective.")
        decoder = "chu-liu-edmonds"
    order = NON_PROJECTIVE if decoder == "chu-liu-edmonds" else job.parse.order or 3
    assert isinstance(job.learner, Learner)
    trainer = _Trainer(job, bank)
    pruner = trainer.pruner()
    at_roots, elsewhere = (set(bank.deps[(bank.heads == ROOT) == side].tolist()) for side in (True, False))
    root_labels = sorted(at_roots) if at_roots.isdisjoint(elsewhere) else []
    labeller = trainer.labeller()
    return ParseState(
        bank.labels.tolist(), root_labels, tags, order, pruner, trainer.trees(job.learner, pruner, order), labeller
    )


class _Trainer:
    def __init__(self, job: Job, bank: Treebank) -> None:
        self._job, self._bank = job, bank
        self._bits = int(np.clip(len(bank.heads).bit_length() + 4, 16, 23))

    def _fit(
        self,
        stage: int,
        learner: Learner,
        structure: Structure[Gold],
        templates: list[list[str]],
        make: Callable[[HashedFeatures, Offsets, float, int], tuple[Rows, Gold]],
        labels: int = 1,
    ) -> StoredStage:
        bits, (before, share) = self._bits - (2, 0, 3)[stage], ((0, 0.1), (0.25, 0.75), (0.1, 0.15))[stage]
        try:
            features = HashedFeatures(templates, recipes.COLUMNS, bits)
        except ValueError as error:
            raise UsageError(f"In [parse] add, {error}.") from None
        shape = features.size, padded(labels) if labels > 1 else 1
        examples = _Examples(structure, self._bank, shape, lambda *rest: make(features, *rest))
        learned = learner.fit(
            examples, replace(self._job.run, progress=lambda done: self._job.run.progress(before + share * done))
        )
        weights = learned.scaled(labels)
        least = _LEAST_WEIGHTS[stage] * min(1, float(np.abs(weights).max()) / 2)
        return StoredStage.of(templates, bits, weights, least)

    def pruner(self) -> StoredStage:
        def make(features: HashedFeatures, sentences: Offsets, dropout: float, seed: int) -> tuple[Rows, Choices]:
            tokens, _, heads = self._bank.select(sentences)
            arcs, sizes = all_arcs(tokens.bounds), np.diff(tokens.bounds)
            gold = Choices(bounds_of(sizes.repeat(sizes)), arcs.heads == heads[arcs.modifiers])
            return features(tokens, arc_parts(arcs), dropout, seed), gold

        return self._fit(0, _PRUNING, Choice(), recipes.PRUNING, make)

    def trees(self, learner: Learner, stored_pruner: StoredStage, order: int) -> StoredStage:
        bank, pruner, found = self._bank, Stage(stored_pruner, 1), []
        for tokens, places in sentence_groups(bank.tokens):
            arcs = pruner.prune(tokens, _moved(bank.heads[places], -places[0]))
            found.append([_moved(arcs.heads, places[0]), arcs.modifiers + places[0]])
        candidates, modifiers = np.concatenate(found, axis=1)
        into = modifiers.searchsorted(np.arange(len(bank.heads) + 1))

        def make(features: HashedFeatures, sentences: Offsets, dropout: float, seed: int) -> tuple[Rows, GoldTrees]:
            tokens, places, heads = bank.select(sentences)
            chosen = ranges(into[places], into[places + 1])
            own = np.arange(len(places), dtype=np.int32).repeat(into[places + 1] - into[places])
            trees = Trees(Arcs(_moved(candidates[chosen], own - modifiers[chosen]), own, tokens.bounds), order)
            return features(tokens, trees.parts, dropout, seed), GoldTrees.of(trees, heads)

        templates = [[*recipes.TREES[0], *self._job.parse.add], *recipes.TREES[1:]]
        return self._fit(1, learner, TreeStructure(), templates, make)

    def labeller(self) -> StoredStage:
        def make(features: HashedFeatures, sentences: Offsets, dropout: float, seed: int) -> tuple[Rows, Ints]:
            tokens, places, heads = self._bank.select(sentences)
            return label_features(features, tokens, heads, dropout, seed), self._bank.deps[places].astype(np.int32)

        labels = len(self._bank.labels)
        return self._fit(2, _LABELLING, Classes(labels), recipes.LABELS, make, labels)
