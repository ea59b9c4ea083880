"""Training the detector of mentions, and the ranker or the classifier of their antecedents."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from spanwright.arrays import Flags, Offsets, bounds_of
from spanwright.document import Document, Span
from spanwright.errors import InputError, UsageError
from spanwright.features.sparse import joined
from spanwright.learners.base import Run
from spanwright.learners.catalogue import AdaGrad
from spanwright.learners.flat.base import FlatLearner, Schema
from spanwright.structures.choice import Choices
from spanwright.tasks.base import Job
from spanwright.tasks.choice_examples import ChoiceExamples
from spanwright.tasks.classes.training import choose_classifier
from spanwright.tasks.coref.mentions import describe
from spanwright.tasks.coref.pairs import Features, candidates
from spanwright.tasks.coref.resolver import MENTION, CorefState, given_mentions, parsed, readings_of
from spanwright.tasks.coref.scoring import PAIR, LinkerState, dataset_of, ranking_rows, rows_of
from spanwright.tasks.entity_training import train_entities
from spanwright.tasks.layers import Parse
from spanwright.tasks.lexicon import Lexicon
from spanwright.tasks.settings import parse as parse_table
from spanwright.text.keys import KeyTable

RANKING = "ranking"
_CLASSIFIERS = ("c45", "maxent", "svm", "winnow", "bayes", "boost", "rules")
_RANKER = {"rate": 0.03, "margin": 0.0, "passes": 6}
_LEAST_WEIGHT, _NAMED = 0.01, 100
_RAREST_IN_PAIRS = 2000
"""A classifier sees the features of at least one pair in so many."""
Lesson = tuple[Features, Flags]
"""A document's candidates, and which of them are right."""


def train_coref(job: Job, learner: str, table: Mapping[str, Any], parse: Parse) -> CorefState:
    if learner not in (RANKING, *_CLASSIFIERS):
        raise UsageError(
            f"The task coref has no learner {learner!r}. Choose one of: {RANKING}, {', '.join(_CLASSIFIERS)}."
        )
    chosen = (
        parse_table({**_RANKER, **table}, AdaGrad, "[learner] for ranking")
        if learner == RANKING
        else choose_classifier(learner, table)
    )
    documents = [each for each in job.documents if each.clusters is not None]
    if not any(len(cluster) > 1 for each in documents for cluster in each.clusters or ()):
        raise InputError("The corpus has no cluster of two mentions or more. Check the file and its format.")
    texts = parsed(documents, parse)
    for text, document in zip(texts, documents, strict=True):
        extents = sorted({(span.start, span.end) for span in (*given_mentions(document), *document.entities())})
        text.spans, text.unknown = (
            [Span(start, end, MENTION, text.text[start:end]) for start, end in extents],
            document.unknown,
        )
    features = msgspec.structs.replace(job.features, syntax=True, columns=False)
    detector = train_entities(replace(job, documents=texts, dev=(), features=features))
    lessons = list(_lessons(documents, texts, Lexicon(detector.knowledge)))
    linker = _ranker(lessons, chosen, job.run) if isinstance(chosen, AdaGrad) else _classifier(lessons, chosen, job.run)
    return CorefState(detector, linker, any(len(cluster) == 1 for each in documents for cluster in each.clusters or ()))


def _lessons(documents: Sequence[Document], texts: Sequence[Document], lexicon: Lexicon) -> Iterator[Lesson]:
    """A mention whose antecedents are all out of reach counts as new."""
    for document, reading in zip(
        documents, readings_of(texts, [each.spans or () for each in texts], lexicon), strict=True
    ):
        if reading.mentions:
            numbers = {
                (span.start, span.end): at
                for at, each in enumerate(document.clusters or ())
                for span in each
                if span.status != "rejected"
            }
            entities = np.array(
                [numbers.get((each.span.start, each.span.end), -1 - at) for at, each in enumerate(reading.mentions)]
            )
            mentions = describe(reading, lexicon)
            pairs = candidates(mentions)
            right = entities[pairs.mentions] == entities[pairs.antecedents]
            right[pairs.bounds[:-1]] = np.add.reduceat(right.astype(np.int64), pairs.bounds[:-1]) == 1
            yield Features(mentions, pairs), right


def _names(lessons: Sequence[Lesson], wanted: np.ndarray) -> list[str]:
    """Spell out the features with these keys, by a pair that has each."""
    table, names = KeyTable(wanted), [""] * (len(wanted) + 1)
    is_named = np.arange(len(names)) == 0
    for features, _ in lessons:
        for template, keys in zip(PAIR, features.keys(np.arange(len(features.pairs.mentions)), PAIR), strict=True):
            rows = table.find(keys)
            for pair in np.flatnonzero(~is_named[rows]).tolist():
                if not is_named[rows[pair]]:
                    names[rows[pair]], is_named[rows[pair]] = features.name(template, pair), True
        if is_named.all():
            break
    return names[1:]


def _ranker(lessons: Sequence[Lesson], learner: AdaGrad, run: Run) -> LinkerState:
    """Any right antecedent will do, so the likelihood is of their sum (Durrett and Klein 2013)."""
    table = KeyTable()
    rows = joined([ranking_rows(features, table, grow=True) for features, _ in lessons])
    sizes = [np.diff(features.pairs.bounds) for features, _ in lessons]
    gold = Choices(bounds_of(np.concatenate(sizes)), np.concatenate([right for _, right in lessons]))
    homes = np.repeat(np.arange(len(lessons)), list(map(len, sizes)))
    learned = learner.fit(ChoiceExamples(rows, gold, homes, np.zeros(len(homes), np.bool_), np.zeros(table.size)), run)
    weights = learned.scaled(1)[:, 0]
    kept, strongest = (
        np.flatnonzero(abs(weights) > _LEAST_WEIGHT),
        np.argsort(-abs(weights[1:]), kind="stable")[:_NAMED] + 1,
    )
    named = zip(_names(lessons, table.keys[strongest]), weights[strongest].astype(float).round(3).tolist(), strict=True)
    return LinkerState(table.keys[kept], weights[kept].astype(np.float16), list(named))


def _classifier(lessons: Sequence[Lesson], learner: FlatLearner, run: Run) -> LinkerState:
    table, blocks, targets = KeyTable(), [], []
    for features, right in lessons:
        chosen = _nearer_than_the_right_one(features, right)
        blocks.append(rows_of(features, chosen, PAIR, table, grow=True))
        targets.append(right[chosen])
    rows, is_right = np.concatenate(blocks), np.concatenate(targets)
    kept = np.bincount(rows.ravel(), minlength=table.size) > len(rows) // _RAREST_IN_PAIRS
    keys = table.keys[: table.size][kept]
    schema = Schema(["apart", "the same"], _names(lessons, keys))
    data = dataset_of((kept.cumsum(dtype=np.int32) * kept)[rows])
    return LinkerState(
        keys, schema=schema, classifier=learner.fit(data, np.column_stack([~is_right, is_right]), schema, run)
    )


def _nearer_than_the_right_one(features: Features, right: Flags) -> Offsets:
    """Soon, Ng and Lim (2001) take the nearest right antecedent, and the wrong ones that are nearer.

    A new mention gives all of its candidates.
    """
    pairs = features.pairs
    is_link = pairs.mentions != pairs.antecedents
    before = bounds_of(right & is_link)
    return np.flatnonzero(is_link & (before[:-1] == before[pairs.bounds[pairs.mentions]]))
