"""Parsed documents as columns of tokens, and the candidates for each predicate's arguments."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spanwright.arrays import ROOT, Array, Flags, Ints, Keys, Offsets
from spanwright.document import Document
from spanwright.features.hashed import Columns, HashedFeatures
from spanwright.features.sparse import Rows
from spanwright.features.word_table import WordTable
from spanwright.formats.schemes import coded, tokens_of
from spanwright.jit import kernel
from spanwright.tasks.layers import Parse
from spanwright.tasks.parsing.stages import LONGEST_SENTENCE, token_columns
from spanwright.tasks.reading import has_parse
from spanwright.tasks.roles.recipes import CHILDREN, COLUMNS, PAIR_COLUMNS
from spanwright.tasks.roles.rolesets import Rolesets
from spanwright.text.batch import SEGMENT
from spanwright.text.keys import SEED, extend, keys_of

_MOST_STEPS_UP = 5
_TAG, _DEP, _RELATION, _SENSE = map(COLUMNS.index, ("tag", "dep", "relation", "sense"))
_PLAIN_SUBTYPES = ("pass", "poss", "prt", "relcl")
"""Those that releases of a treebank agree on."""
_CORE = ("nsubj", "csubj", "obj", "iobj", "ccomp", "xcomp", "expl", "cop", "dobj", "nsubjpass")


def with_parses(documents: Sequence[Document], parse: Parse) -> list[Document]:
    """Return the documents that have a parse, and for each other one its parsed text."""
    bare = [
        Document(each.text, each.id, tokens=each.tokens or None, sentences=each.sentences, sections=each.sections)
        for each in documents
        if not has_parse(each)
    ]
    parsed = iter(parse(bare) if bare else ())
    return [each if has_parse(each) else next(parsed) for each in documents]


class Parts(NamedTuple):
    """What a stage scores, in the order of the predicates."""

    rows: Ints
    """(parts, 4): 0, the predicate, the candidate, and the candidate's head."""
    values: Keys
    """(parts, PAIR_COLUMNS)"""

    @classmethod
    def of_tokens(cls, tokens: Array) -> "Parts":
        rows = np.column_stack([0 * tokens, tokens, tokens, tokens]).astype(np.int32)
        return cls(rows, np.zeros((len(tokens), len(PAIR_COLUMNS)), np.uint64))

    def take(self, chosen: Array) -> "Parts":
        return Parts(self.rows[chosen], self.values[chosen])


class Syntax:
    """The tokens of some parsed documents, end to end. A very long sentence is cut, and so are cycles."""

    def __init__(self, documents: Sequence[Document], rolesets: Rolesets, classes: WordTable | None) -> None:
        self.batch = batch = SEGMENT(documents)
        spelled, layers = token_columns(batch, {}), [tokens_of(each) for each in documents]
        self.bounds, text = spelled.bounds, "".join(each.text for each in documents)
        self.words = [text[a:b].lower() for a, b in zip(batch.starts.tolist(), batch.ends.tolist(), strict=True)]
        self.heads = self._forest(
            np.array([-1 if h is None else h for each in layers for h in each.heads or ()], np.int64)
        )
        self._deps, self._dep_codes = coded([dep or "" for each in layers for dep in each.deps or [None] * len(each)])
        distinct, codes = coded(self.words)
        self.is_mark: Flags = np.array([not any(map(str.isalnum, each)) for each in distinct])[codes] & self.has(
            "punct"
        )
        columns: dict[str, Array] = dict(zip(COLUMNS, spelled.values.T, strict=False))
        columns["lemma"] = keys_of(list(map(rolesets.lemma, distinct)))[codes]
        found = classes(batch.codes, batch.starts, batch.ends) if classes else {}
        levels = [own for name, own in found.items() if name.startswith("wordclass")] or [0 * codes]
        columns["coarse"], columns["fine"] = levels[(len(levels) - 1) // 2], levels[len(levels) // 2]
        self._add_relations(columns)
        columns["sense"] = columns["lemma"]
        values = np.column_stack([columns[name].astype(np.uint64) for name in COLUMNS])
        self.tokens = Columns(values, spelled.tags, self.bounds)

    def _forest(self, own: Offsets) -> Ints:
        tokens, firsts, sizes = np.arange(len(own)), self.batch.document_bounds, np.diff(self.bounds)
        heads = own + firsts[:-1].repeat(np.diff(firsts))
        inside = (own >= 0) & (heads >= self.bounds[:-1].repeat(sizes)) & (heads < self.bounds[1:].repeat(sizes))
        tops = heads = np.where(inside, heads, tokens)
        for _ in range(LONGEST_SENTENCE.bit_length()):
            tops = tops[tops]
        return np.where((heads == tokens) | (heads[tops] != tops), ROOT, heads).astype(np.int32)

    def has(self, *relations: str) -> Flags:
        """Flag the tokens that hang by one of these relations, or by a subtype of one."""
        flags: Flags = np.array([not {dep, dep.partition(":")[0]}.isdisjoint(relations) for dep in self._deps])
        return flags[self._dep_codes]

    def _of_child(self, values: Array, chosen: Flags) -> Keys:
        last = np.full(len(values) + 1, -1)
        np.maximum.at(last, self.heads[chosen], np.flatnonzero(chosen))
        found: Keys = np.append(values, 0 * values[:1])[last[:-1]].astype(np.uint64)
        return found

    def _of_children(self, values: Keys, chosen: Flags) -> Keys:
        sums = np.zeros(len(values) + 1, np.uint64)
        np.add.at(sums, self.heads[chosen], values[chosen])
        return sums[:-1]

    def _add_relations(self, columns: dict[str, Array]) -> None:
        word, parts = columns["word"], [dep.partition(":") for dep in self._deps]
        deps = keys_of([f"{base}:{sub}" if sub in _PLAIN_SUBTYPES else base for base, _, sub in parts])[self._dep_codes]
        columns["dep"], columns["relation"] = deps, keys_of([base for base, _, _ in parts])[self._dep_codes]
        columns |= {name: self._of_child(word, self.has(*own)) for name, own in CHILDREN.items()}
        is_object = self.has(*CHILDREN["object"])
        columns["object_class"] = self._of_child(columns["tag"] + columns["fine"].astype(np.uint64), is_object)
        columns["frame"] = self._of_children(deps, self.has(*_CORE))
        columns["markers"] = self._of_children(columns["marker"], self.has("obl", "nmod", "advcl", "acl"))
        is_passive = np.array([dep.endswith("pass") for dep in self._deps])[self._dep_codes]
        # With no subject and no auxiliary, only a participle's ending tells its voice.
        is_bare = (columns["subject"] == 0) & (columns["auxiliary"] == 0) & (columns["marker"] == 0)
        distinct, codes = coded([each[-2:] for each in self.words])
        endings = keys_of([each if each in ("ed", "en", "ng") else "" for each in distinct])[codes]
        columns["voice"] = np.where(self._of_child(deps, is_passive) > 0, np.uint64(1), endings * is_bare)
        columns["head_lemma"], columns["head_tag"] = (
            columns[n][self.heads] * (self.heads != ROOT) for n in ("lemma", "tag")
        )
        self._gaps = ((columns["subject"] > 0) + 2 * (self._of_child(word, self.has("obj", "dobj")) > 0)).astype(
            np.int32
        )
        edges = np.tile(np.arange(len(word), dtype=np.int32), (2, 1))
        _find_edges(self.heads, self.is_mark, edges)
        columns["first"], columns["last"] = word[edges]

    def set_senses(self, predicates: Array, rolesets: Sequence[str]) -> None:
        self.tokens.values[predicates, _SENSE] = keys_of(rolesets)

    def candidates(self, predicates: Offsets) -> Parts:
        """Pair each predicate with its ancestors, and with its and their children (after Xue and Palmer 2004)."""
        sentences = self.bounds.searchsorted(predicates, "right") - 1
        starts, ends = self.bounds[sentences], self.bounds[sentences + 1]
        most = int((ends - starts).sum())
        parts = Parts(np.empty((most, 4), np.int32), np.empty((most, len(PAIR_COLUMNS)), np.uint64))
        tree = self.heads, self.tokens.values, self._gaps, self.is_mark
        count = _list_candidates(*tree, predicates, starts, ends, *parts)
        return parts.take(np.lexsort((parts.rows[:count, 2], parts.rows[:count, 1])))

    def features(self, features: HashedFeatures, parts: Parts, dropout: float = 0.0, seed: int = 0) -> Rows:
        """Hash only the sentences that the parts are in."""
        owners = self.bounds.searchsorted(parts.rows[:, 1], "right") - 1
        is_first = np.diff(owners, prepend=-1) != 0
        tokens, _ = self.tokens.select(owners[is_first])
        shifts = (tokens.bounds[is_first.cumsum() - 1] - self.bounds[owners]).astype(np.int32)
        rows = parts.rows.copy()
        rows[:, 1:] += shifts[:, None] * (rows[:, 1:] != ROOT)
        return features(tokens, rows, dropout, seed, parts.values)


@kernel
def _find_edges(heads: Ints, is_mark: Flags, edges: Ints) -> None:
    """Widen `edges`, which is (2, tokens), to the first and the last word under each token."""
    for token in range(len(heads)):
        above = ROOT if is_mark[token] else heads[token]
        while above != ROOT:
            edges[0, above], edges[1, above] = min(edges[0, above], token), max(edges[1, above], token)
            above = heads[above]


@kernel
def _list_candidates(
    heads: Ints,
    columns: Keys,
    gaps: Ints,
    is_mark: Flags,
    predicates: Offsets,
    starts: Offsets,
    ends: Offsets,
    rows: Ints,
    values: Keys,
) -> int:
    count = 0
    for i in range(len(predicates)):
        top, below = predicates[i], ROOT
        path, tags, lacks = SEED, extend(SEED, columns[top, _TAG]), extend(SEED, gaps[top])
        for up in range(_MOST_STEPS_UP + 1):
            first = count
            for token in range(starts[i], ends[i]):
                is_child = heads[token] == top and token != below and not is_mark[token]
                if not (is_child or (up > 0 and token == top)):
                    continue
                rows[count, 0], rows[count, 1], rows[count, 2], rows[count, 3] = 0, predicates[i], token, heads[token]
                values[count, 0] = extend(extend(path, 1), columns[token, _DEP]) if is_child else path
                values[count, 1] = extend(extend(tags, 1), columns[token, _TAG]) if is_child else tags
                values[count, 2], values[count, 3], rank = 2 * up + is_child, lacks, 0
                for other in range(max(first, count - 8), count):
                    rank += columns[rows[other, 2], _RELATION] == columns[token, _RELATION]
                values[count, 4] = rank
                count += 1
            if heads[top] == ROOT:
                break
            if up:
                lacks = extend(lacks, gaps[top])
            path, below, top = extend(path, columns[top, _DEP]), top, heads[top]
            tags = extend(tags, columns[top, _TAG])
    return count
