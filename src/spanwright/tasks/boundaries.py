"""Learned token and sentence boundaries: a chain over small pieces of text says which piece starts what."""

from collections.abc import Sequence

import numpy as np

from spanwright.arrays import Offsets
from spanwright.document import Document
from spanwright.structures.chain import LabelRules
from spanwright.tasks.chain_model import ChainModel, ChainState
from spanwright.tasks.knowledge import Knowledge, StoredKnowledge
from spanwright.text.batch import Segmenter, TokenBatch
from spanwright.text.tokens import TokenRules

NAMES = ("inside", "token", "sentence")
INSIDE, TOKEN, SENTENCE = range(len(NAMES))
RULES = LabelRules(len(NAMES))
PIECES = Segmenter(TokenRules(grain="pieces", joiners=(), sentences=False), use_given=False)
GAP, RULE = "<gap>", "<rule>"
_GAPS = ("none", "space", "spaces", "line", "paragraph", "start")
_VERDICTS = ("on", "abbreviation", "break")


def piece_columns(batch: TokenBatch) -> dict[str, tuple[Sequence[str], np.ndarray]]:
    return {GAP: (_GAPS, _gaps(batch)), RULE: (_VERDICTS, _verdicts(batch))}


def _verdicts(batch: TokenBatch) -> Offsets:
    """Return what the default rules see before each piece. They know abbreviations that a treebank may lack."""
    verdicts = np.zeros(len(batch.starts), np.int64)
    shortened = PIECES.split.abbreviated(batch.codes, batch.starts, batch.ends)
    verdicts[2:][shortened[:-2]] = _VERDICTS.index("abbreviation")
    verdicts[np.isin(batch.starts, PIECES.split(batch.codes, batch.offsets)[0])] = _VERDICTS.index("break")
    return verdicts


def _gaps(batch: TokenBatch) -> Offsets:
    """Return the kind of white space before each piece."""
    before, line_ends = np.append(0, batch.ends)[:-1], np.append(0, np.cumsum(batch.codes == ord("\n")))
    lines = line_ends[batch.starts] - line_ends[before]
    gaps: Offsets = np.where(lines, _GAPS.index("spaces") + np.minimum(lines, 2), np.minimum(batch.starts - before, 2))
    gaps[batch.sentence_bounds[batch.sentence_bounds < len(gaps)]] = _GAPS.index("start")
    return gaps


class BoundaryFinder:
    """Like a `Segmenter`, for documents that have no tokens. A token never holds white space."""

    def __init__(self, state: ChainState) -> None:
        self._model = ChainModel(state, RULES, NAMES, Knowledge(StoredKnowledge()))

    def __call__(self, documents: Sequence[Document]) -> TokenBatch:
        batch = PIECES(documents)
        columns = piece_columns(batch)
        scores, gaps = self._model.score(batch, columns)[0], columns[GAP][1]
        scores[0][gaps > 0, INSIDE] = scores[0][gaps == _GAPS.index("start"), TOKEN] = -np.inf
        path = self._model.chain.best(scores, batch.sentence_bounds)
        firsts = np.flatnonzero(path != INSIDE)
        document_bounds = firsts.searchsorted(batch.document_bounds)
        return batch._replace(
            starts=batch.starts[firsts],
            ends=batch.ends[np.append(firsts, len(path))[1:] - 1],
            sentence_bounds=np.union1d(np.flatnonzero(path[firsts] == SENTENCE), document_bounds),
            document_bounds=document_bounds,
        )
