"""Learning token and sentence boundaries from a treebank."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from spanwright.document import Document, Tokens
from spanwright.features.templates import parse_template
from spanwright.learners.catalogue import AdaGrad
from spanwright.structures.shapes import FirstOrder
from spanwright.tasks.base import Job
from spanwright.tasks.boundaries import GAP, INSIDE, PIECES, RULE, RULES, SENTENCE, TOKEN, piece_columns
from spanwright.tasks.chain_examples import LabelledBatch
from spanwright.tasks.chain_model import ChainState
from spanwright.tasks.chain_training import train_chain
from spanwright.text.batch import batches, given_edges

_FEWEST_TOKENS, _TOUCHING_SHARE = 5000, 0.02
_SENTENCES_IN_RUN = 5
_TEMPLATES = [
    *(f"{GAP}[0] {test}" for test in (f"{GAP}[-1]", f"{GAP}[1]", f"{GAP}[-1] {GAP}[1]")),
    *(f"{GAP}[0] {name}[{offset}]" for name in ("zeros", "brief") for offset in (-3, -2, -1, 0, 1, 2)),
    *(f"{GAP}[0] {name}[-1] {other}[0]" for name in ("zeros", "brief") for other in ("zeros", "brief")),
    *(f"{GAP}[0] {GAP}[-1] zeros[-1] {name}[-2]" for name in ("zeros", "shape")),
    *(f"{GAP}[0] {GAP}[1] zeros[0] {name}[{offset}]" for name in ("zeros", "shape") for offset in (-1, 1)),
    *(f"{GAP}[0] brief[{first}] brief[{first + 1}] brief[{first + 2}]" for first in (-3, -2, -1, 0)),
    *(
        f"{GAP}[0] {test}"
        for test in ("word[0]", "word[-1]", "ending3[-1]", "ending3[0]", "casing[0] brief[0] brief[-1]")
    ),
    f"{GAP}[0] {GAP}[-1] {GAP}[-2] {GAP}[-3] {GAP}[-4]",
    *(f"{GAP}[0] {RULE}[0]{test}" for test in ("", " zeros[-1]", " brief[-1]", " casing[0]")),
]


def has_own_spacing(documents: Sequence[Document]) -> bool:
    """Say whether a corpus is large enough and keeps its text as it was written, with some tokens touching."""
    size = touching = 0
    for tokens in (each.tokens for each in documents if each.tokens and each.sentences):
        size += len(tokens)
        touching += int(np.count_nonzero(tokens.starts[1:] == tokens.ends[:-1]))
    return _FEWEST_TOKENS <= size < touching / _TOUCHING_SHARE


def train_boundaries(job: Job, documents: Sequence[Document]) -> ChainState:
    """Every document has tokens."""
    plain = Job(learner=AdaGrad(calibrate=False), run=replace(job.run, progress=lambda done: None), room=job.room)
    templates, labelled = list(map(parse_template, _TEMPLATES)), job.room.keep(_labelled(documents))
    return train_chain(plain, AdaGrad(calibrate=False), FirstOrder(), RULES, templates, labelled)


def _labelled(documents: Sequence[Document]) -> Iterator[LabelledBatch]:
    for batch in map(PIECES, batches(_in_runs(documents))):
        starts, _ = given_edges(batch.documents, [each.tokens for each in batch.documents], batch.offsets)
        places = zip(batch.documents, batch.offsets, strict=False)
        openings = [offset + start for each, offset in places for start, _ in each.sentences or [(0, 0)]]
        labels = np.where(np.isin(batch.starts, starts), TOKEN, INSIDE).astype(np.int32)
        labels[batch.starts.searchsorted(openings).clip(max=len(labels) - 1)] = SENTENCE
        # Sequences start in mid-sentence too, so that their edges teach nothing.
        cuts = np.union1d(batch.sentence_bounds, np.arange(0, len(labels), 100))
        yield LabelledBatch(batch, labels, cuts[:-1], cuts[1:], False, piece_columns(batch))


def _in_runs(documents: Sequence[Document]) -> Iterator[Document]:
    """Join documents of one sentence, which would never show where a sentence ends."""
    if 2 * sum(len(each.sentences or ()) > 1 for each in documents) > len(documents):
        yield from documents
        return
    rest = iter(documents)
    while run := list(islice(rest, _SENTENCES_IN_RUN)):
        text, starts, ends, sentences = "", [], [], []
        for each in run:
            assert each.tokens
            sentences += [
                (len(text) + start, len(text) + end) for start, end in each.sentences or [(0, len(each.text))]
            ]
            starts.append(each.tokens.starts + len(text))
            ends.append(each.tokens.ends + len(text))
            text += each.text + " " * (" " in each.text)
        yield Document(text, tokens=Tokens(np.concatenate(starts), np.concatenate(ends)), sentences=sentences)
