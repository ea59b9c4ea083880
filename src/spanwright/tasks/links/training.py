"""Making a linker from a vocabulary, and learning its ranking from a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from spanwright.arrays import Ints, Offsets, bounds_of
from spanwright.document import UNNAMED, Document, Span
from spanwright.errors import InputError
from spanwright.features.sparse import Rows
from spanwright.features.stored import narrowed
from spanwright.formats.vocabularies import VocabularyFile
from spanwright.learners.catalogue import Learner
from spanwright.structures.choice import Choices
from spanwright.tasks.base import Job
from spanwright.tasks.choice_examples import ChoiceExamples
from spanwright.tasks.links import candidates
from spanwright.tasks.links.candidates import NONE, Sources, Taught
from spanwright.tasks.links.catalogue import Catalogue, store_catalogue
from spanwright.tasks.links.index import store_index
from spanwright.tasks.links.linker import PRIORS, Linker, LinkState, mention_text, options_of
from spanwright.tasks.links.missed import choose_missed
from spanwright.tasks.links.surroundings import Question, Surroundings, surroundings_of
from spanwright.tasks.links.words import is_symbol
from spanwright.text.batch import Segmenter, batches
from spanwright.text.tokens import TokenRules

_LINKED_SHARE = 0.3
_LEAST_FOR_GENES = 0.45
"""A near miss is still a related disease, but it is the wrong gene."""
_FEWEST_PAIRS = 2
Asked = tuple[Surroundings, dict[Question, list[int] | None]]
"""A document's questions, each with its right entries, or None if it teaches nothing."""


def train_links(job: Job, vocabulary: VocabularyFile) -> LinkState:
    catalogue = Catalogue(store_catalogue(job.links.name or vocabulary.name, vocabulary.entries))
    found = _linked_labels(job.documents, catalogue)
    labels = job.links.labels or list(dict.fromkeys([*filter(None, [vocabulary.label]), *found]))
    segment = Segmenter(TokenRules(), use_given=False)
    asked = list(_questions([*job.documents, *job.dev], catalogue, labels, segment))
    taught, owners, used = _taught(asked[: len(job.documents)], len(catalogue.ids))
    entries = [*np.arange(len(catalogue.ids)).repeat(catalogue.sizes).tolist(), *taught.entries.tolist()]
    index, missed = store_index(catalogue.names + taught.names, entries), None
    if job.links.find_missed:
        missed = choose_missed(catalogue, index.keys, (labels or [UNNAMED])[0], job.documents, segment)
    least = _LEAST_FOR_GENES * (labels[:1] == ["Gene"]) if job.links.min_score is None else job.links.min_score
    state = LinkState(
        labels, catalogue.stored, taught, index, missed, least, PRIORS, np.zeros(1, np.int64), np.zeros(1, np.float32)
    )
    if not job.documents:
        return state
    assert isinstance(job.learner, Learner)
    owners = np.pad(owners, (len(catalogue.names), 0), constant_values=-1)
    examples, pairs = _examples(Linker(state), asked, owners, used, len(job.documents))
    if examples is None:
        return state
    learned = job.learner.fit(examples, job.run)
    weights = learned.scaled(1)[:, 0]
    named = dict(zip(PRIORS, weights[len(pairs) :].astype(float).round(4).tolist(), strict=True))
    return replace(state, weights=named, pairs=pairs, pair_weights=weights[: len(pairs)])


def _linked_labels(documents: Sequence[Document], catalogue: Catalogue) -> list[str]:
    """Return the labels that the corpus links to this vocabulary, the commonest first."""
    spans = [span for document in documents for span in document.entities()]
    counts = Counter(span.label for span in spans if span.ids is not None)
    linked = Counter(span.label for span in spans if span.ids and any(map(catalogue.resolve, span.ids)))
    labels = [label for label, count in linked.most_common() if count >= _LINKED_SHARE * counts[label]]
    if documents and not labels:
        example = next((f"such as {span.ids[0]!r} " for span in spans if span.ids), "")
        raise InputError(
            f"The corpus has too few mentions whose ids {example}are in the vocabulary, which has ids such as "
            f"{catalogue.ids[0]!r}. Check both files, or train from the vocabulary alone."
        )
    return labels


def _questions(
    documents: Sequence[Document], catalogue: Catalogue, labels: list[str], segment: Segmenter
) -> Iterator[Asked]:
    def answer(span: Span) -> list[int] | None:
        if span.ids is None or len(span.ids) > 1:
            return None
        return (span.ids and catalogue.resolve(span.ids[0])) or [NONE]

    for batch in map(segment, batches(documents)):
        for document, own in zip(batch.documents, surroundings_of(batch, bool(catalogue.taxa)), strict=True):
            spans = [span for span in document.entities() if span.label in labels]
            yield own, {own.question(span, mention_text(span, document.text)): answer(span) for span in spans}


def _taught(asked: Sequence[Asked], size: int) -> tuple[Taught, Ints, Offsets]:
    """Return the corpus's names, and their `Sources`. A name that is mostly a composite is none of them."""
    homes: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    composite = Counter[str]()
    for number, (_, answers) in enumerate(asked):
        for question, right in answers.items():
            for text in (each if is_symbol(each) else each.lower() for each in question.texts):
                composite[text] += 1 if right is None else -1
                if right and right[0] != NONE:
                    homes[text, right[0]].add(number)
    kept = {key: documents for key, documents in homes.items() if composite[key[0]] < 0}
    used = np.unique([number * size + entry for (_, entry), documents in homes.items() for number in documents])
    entries, uses = np.array([(entry, len(each)) for (_, entry), each in kept.items()], np.int64).reshape(-1, 2).T
    owners = np.array([min(each) if len(each) == 1 else -1 for each in kept.values()], np.int32)
    taught = Taught(
        [text for text, _ in kept], narrowed(entries), narrowed(uses), dict(Counter((used % size).tolist()))
    )
    return taught, owners, used


def _examples(
    linker: Linker, asked: Sequence[Asked], owners: Ints, used: Offsets, training: int
) -> tuple[ChoiceExamples | None, np.ndarray]:
    """A document doesn't see the names that only it taught. The features are the pairs of words, and then PRIORS."""
    strings = [list(dict.fromkeys(text for question in answers for text in question.texts)) for _, answers in asked]
    readers = np.repeat(np.arange(len(asked), dtype=np.int32), list(map(len, strings)))
    found = linker.finder([text for texts in strings for text in texts], Sources(readers, owners, used))
    options, shifts = options_of(found, np.zeros(found.present.shape), np.inf), bounds_of(list(map(len, strings)))
    cells, contexts, right, sizes, documents = [], [], [], [], []
    for number, ((own, answers), texts) in enumerate(zip(asked, strings, strict=True)):
        places = dict(zip(texts, range(shifts[number], shifts[number + 1]), strict=True))
        questions, own_options = list(answers), {text: next(options) for text in texts}
        all_rows = own.rows(questions, questions, own_options, linker.vocabulary.taxa, linker.telling_words)
        for rows, entries in zip(all_rows, answers.values(), strict=True):
            flags = [option.entry in (entries or ()) for _, option, _ in rows]
            if any(flags) and not all(flags):
                cells += [(places[text], option.place) for text, option, _ in rows]
                contexts += [values for *_, values in rows]
                right += flags
                sizes.append(len(rows))
                documents.append(number)
    if not documents or documents[0] >= training:
        return None, np.empty(0)
    rows, columns = np.array(cells).T
    values = np.pad(found.values[rows, columns], ((0, 0), (0, len(PRIORS) - len(candidates.PRIORS))))
    for row, context in zip(values, contexts, strict=True):
        for feature, value in context:
            row[len(candidates.PRIORS) + feature] = value
    own_pairs = found.pairs[rows, columns]
    pairs, counts = np.unique(np.append(own_pairs, [0] * _FEWEST_PAIRS), return_counts=True)
    pairs = pairs[counts >= _FEWEST_PAIRS]
    places_of = np.minimum(pairs.searchsorted(own_pairs), len(pairs) - 1)
    numbers = np.hstack([places_of, np.broadcast_to(len(pairs) + np.arange(len(PRIORS)), values.shape)]).astype(
        np.int32
    )
    values = np.hstack([(pairs[places_of] == own_pairs) & (own_pairs > 0), values], dtype=np.float32)
    features = Rows(bounds_of((values != 0).sum(axis=1)), numbers[values != 0], values=values[values != 0])
    first, homes = np.append(np.zeros(len(pairs)), list(PRIORS.values())), np.array(documents)
    return ChoiceExamples(features, Choices(bounds_of(sizes), np.array(right)), homes, homes >= training, first), pairs
