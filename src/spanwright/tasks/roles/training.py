"""Training the four stages of a labeller of roles, each through the shared learners."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Generic

import numpy as np

from spanwright.arrays import Array, Flags, Ints, Offsets, bounds_of, ranges
from spanwright.document import Document
from spanwright.errors import InputError, UsageError, log
from spanwright.evaluation.regions import Region
from spanwright.evaluation.roles import Heads
from spanwright.features.hashed import HashedFeatures
from spanwright.features.sparse import Rows
from spanwright.features.word_table import WordTable
from spanwright.formats.masked import is_masked, refuse_masked, restore_words
from spanwright.frames import gold_frames
from spanwright.lanes import padded
from spanwright.learners.base import Design, Gold, Weights
from spanwright.learners.catalogue import AdaGrad, Learner
from spanwright.structures.base import Structure
from spanwright.structures.choice import Choice, Choices
from spanwright.structures.classes import Classes
from spanwright.tasks.base import Job
from spanwright.tasks.chain_training import check_label_count
from spanwright.tasks.knowledge_training import learn_job_words
from spanwright.tasks.layers import Parse
from spanwright.tasks.learning import choose_learner
from spanwright.tasks.parsing.parser import StoredStage
from spanwright.tasks.reading import has_parse
from spanwright.tasks.roles import recipes
from spanwright.tasks.roles.labeller import RoleState, likely_candidates, salted, stage_of
from spanwright.tasks.roles.rolesets import Rolesets, count_rolesets
from spanwright.tasks.roles.syntax import Parts, Syntax, with_parses
from spanwright.text.keys import keys_of

_LEARNERS = ("crf", "svm", "mira", "perceptron")
_OF_WORDS = AdaGrad(passes=5, dropout=0.15, rate=0.15, margin=1)
_PRUNING = AdaGrad(passes=2, dropout=0.1, calibrate=False, rate=0.1, margin=0)
_UNPRUNED = 30_000
_LEAST_WEIGHT = 0.04
"""Smaller ones are not saved. For a whole row of labels it is doubled."""
_TRUST = 0.89
"""What the bundled parser's mistakes leave of the precision that was learned on a treebank, on EWT's dev set."""
_Make = Callable[[HashedFeatures, Offsets, float, int], tuple[Rows, Gold]]


@dataclass
class _Examples(Generic[Gold]):
    """Each example is a sentence, which has the decisions `firsts:firsts + sizes`. `make` lists their features afresh."""

    structure: Structure[Gold]
    firsts: Offsets
    sizes: Offsets
    documents: Offsets
    dev: Flags
    features: HashedFeatures
    width: int
    make: _Make[Gold]
    paces: Sequence[float] = (1.0,)

    def first_weights(self) -> Weights:
        return Weights([(self.features.size, self.width)])

    def batch(self, examples: Offsets, dropout: float = 0.0, seed: int = 0) -> tuple[Design, Gold]:
        firsts = self.firsts[examples]
        features, gold = self.make(self.features, ranges(firsts, firsts + self.sizes[examples]), dropout, seed)
        return (features,), gold


def train_roles(job: Job, name: str, table: Mapping[str, Any], parse: Parse) -> RoleState:
    if name not in _LEARNERS or "order" in table:
        raise UsageError(f"The learners of roles are, with no order: {', '.join(_LEARNERS)}.")
    defaults = {} if table.get("optimiser") == "lbfgs" else {"passes": 6}
    learner = choose_learner(name, {**defaults, **table})[0]
    assert isinstance(learner, Learner)
    documents, dev = _labelled(job.documents), _labelled(job.dev)
    if not any(frame.arguments for each in documents for frame in gold_frames(each) or ()):
        raise InputError(
            "The corpus has no predicates with arguments. Give Universal Propositions or PropBank columns."
        )
    words = job.knowledge.stored.words
    if job.unlabelled is not None and not words:
        words = learn_job_words(replace(job, documents=documents))
    trainer = _Trainer(job, documents, dev, parse, WordTable(words) if words else None)
    predicates, senses = trainer.predicates(), trainer.senses()
    candidates, roles = trainer.arguments(learner, [*recipes.ROLES, *(recipes.OF_WORD_CLASSES if words else ())])
    trust = 1 - (1 - _TRUST) * sum(map(has_parse, documents)) / len(documents)
    return RoleState(trainer.labels, trainer.by_word, predicates, senses, candidates, roles, trust, words)


def _labelled(documents: Sequence[Document]) -> list[Document]:
    """Return those with frames. Skeletons get their words from those without."""
    skeletons, treebank, labelled = (list[Document]() for _ in range(3))
    for each in documents:
        (skeletons if is_masked(each) else treebank if gold_frames(each) is None else labelled).append(each)
    if skeletons and not treebank:
        refuse_masked(skeletons[0])
    return [
        each for each in chain(labelled, restore_words(skeletons, treebank) if skeletons else ()) if each.text.strip()
    ]


class _Trainer:
    def __init__(
        self, job: Job, train: list[Document], dev: list[Document], parse: Parse, classes: WordTable | None
    ) -> None:
        documents = [*train, *dev]
        parsed = with_parses(documents, parse)
        self._job, self._senses, self._roles = job, dict[int, str](), dict[tuple[int, int], str]()
        known, seen, first = [], [], 0
        for number, (document, own) in enumerate(zip(documents, parsed, strict=True)):
            heads, tokens, is_unknown = Heads(own), own.tokens, Region(document.unknown or []).overlaps
            assert tokens is not None
            edges = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
            known += [not is_unknown(*each) for each in edges] if document.unknown else [True] * len(edges)
            for frame in gold_frames(document) or ():
                if (token := heads.token(frame.trigger)) is None:
                    continue
                self._senses[first + token] = frame.label or ""
                if frame.label and number < len(train):
                    seen.append((document.text[slice(*edges[token])].lower(), frame.label))
                for each in frame.arguments:
                    if (head := heads.token(each.span)) is not None:
                        self._roles.setdefault((first + token, first + head), each.label)
            first += len(edges)
        self.by_word, self.labels = count_rolesets(seen), sorted(set(self._roles.values()))
        check_label_count(len(self.labels))
        self._rolesets = Rolesets(self.by_word)
        self._syntax = Syntax(parsed, self._rolesets, classes)
        self._predicates = np.array(sorted(self._senses), np.int64)
        self._syntax.set_senses(self._predicates, [self._senses[each] for each in self._predicates.tolist()])
        self._known, self._trained = np.union1d(np.flatnonzero(known), self._predicates), len(train)
        self._bits = int(np.clip(len(self._predicates).bit_length() + 2, 14, 19))

    def _fit(
        self,
        learner: Learner,
        templates: list[str],
        tokens: Array,
        make: _Make[Any],
        share: tuple[float, float],
        labels: int = 1,
    ) -> StoredStage:
        """`tokens` has the predicate of each decision, and `share` the part of the whole work that this is."""
        bits, syntax, run = self._bits + 2 * (labels == 1), self._syntax, self._job.run
        bounds = tokens.searchsorted(syntax.bounds)
        filled = np.flatnonzero(np.diff(bounds))
        owners = syntax.batch.document_bounds.searchsorted(syntax.bounds[filled], "right") - 1
        if (owners >= self._trained).all():
            return StoredStage.of([templates], 1, np.zeros((2, labels), np.float32), 0)
        structure: Structure[Any] = Classes(labels) if labels > 1 else Choice()
        features = HashedFeatures([templates], recipes.COLUMNS, bits, recipes.PAIR_COLUMNS)
        places = bounds[filled], np.diff(bounds)[filled], owners, owners >= self._trained
        examples = _Examples(structure, *places, features, padded(labels) if labels > 1 else 1, make)
        learned = learner.fit(
            examples, replace(run, progress=lambda done: run.progress(share[0] + done * (share[1] - share[0])))
        )
        weights = learned.scaled(labels)
        return StoredStage.of(
            [templates], bits, weights, _LEAST_WEIGHT * min(labels, 2) * min(1, float(np.abs(weights).max()) / 2)
        )

    def _yes_or_no(self, parts: Parts, right: Flags) -> _Make[Choices]:
        def make(features: HashedFeatures, chosen: Offsets, dropout: float, seed: int) -> tuple[Rows, Choices]:
            rows = self._syntax.features(features, parts.take(chosen), dropout, seed)
            # "No" is a candidate with no features.
            gold = Choices(2 * np.arange(len(chosen) + 1), np.column_stack([~right[chosen], right[chosen]]).ravel())
            return rows._replace(bounds=rows.bounds.repeat(2)[:-1]), gold

        return make

    def predicates(self) -> StoredStage:
        make = self._yes_or_no(Parts.of_tokens(self._known), np.isin(self._known, self._predicates))
        return self._fit(_OF_WORDS, recipes.PREDICATES, self._known, make, (0, 0.15))

    def senses(self) -> StoredStage:
        options = {token: self._rolesets.of(self._syntax.words[token]) for token in self._predicates.tolist()}
        options = {token: own for token, own in options.items() if len(own) > 1 and self._senses[token] in own}
        tokens, sizes = np.array(list(options), np.int64), np.array(list(map(len, options.values())), np.int64)
        parts, bounds = Parts.of_tokens(tokens.repeat(sizes)), bounds_of(sizes)
        keys = keys_of(list(chain.from_iterable(options.values())))
        right = np.array([each == self._senses[token] for token, own in options.items() for each in own], np.bool_)

        def make(features: HashedFeatures, chosen: Offsets, dropout: float, seed: int) -> tuple[Rows, Choices]:
            own = ranges(bounds[chosen], bounds[chosen + 1])
            rows = self._syntax.features(features, parts.take(own), dropout, seed)
            return salted(rows, keys[own], features.size), Choices(bounds_of(sizes[chosen]), right[own])

        return self._fit(_OF_WORDS, recipes.SENSES, tokens, make, (0.15, 0.25))

    def arguments(self, learner: Learner, templates: list[str]) -> tuple[StoredStage, StoredStage]:
        """Return the stage that prunes, and the one that labels."""
        parts, numbers = (
            self._syntax.candidates(self._predicates),
            {label: at for at, label in enumerate(self.labels, 1)},
        )
        pairs = zip(parts.rows[:, 1].tolist(), parts.rows[:, 2].tolist(), strict=True)
        gold = np.array([numbers.get(self._roles.get(pair, ""), 0) for pair in pairs], np.int32)
        if lost := len(self._roles) - np.count_nonzero(gold):
            problem = "arguments are too far from their predicates in the parse, and are not learned"
            log.info("%s of %s %s.", f"{lost:,}", f"{len(self._roles):,}", problem)
        pruner = self._fit(
            _PRUNING, recipes.CANDIDATES, parts.rows[:, 1], self._yes_or_no(parts, gold > 0), (0.25, 0.35)
        )
        kept = np.union1d(likely_candidates(stage_of(pruner), self._syntax, parts), np.flatnonzero(gold))
        # Pruning is surer on its own corpus than on new text, so some of what it drops is learned too.
        kept = np.union1d(kept, np.random.default_rng(self._job.run.seed).permutation(len(gold))[:_UNPRUNED])
        parts, gold = parts.take(kept), gold[kept]

        def make(features: HashedFeatures, chosen: Offsets, dropout: float, seed: int) -> tuple[Rows, Ints]:
            return self._syntax.features(features, parts.take(chosen), dropout, seed), gold[chosen]

        return pruner, self._fit(learner, templates, parts.rows[:, 1], make, (0.35, 1), len(self.labels) + 1)
