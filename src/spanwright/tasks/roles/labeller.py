"""The trained labeller of roles. It finds predicates, chooses their senses, prunes their candidates, and labels those."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from spanwright.arrays import Array, Doubles, Floats, Keys, Offsets, bounds_of, log_sum_exp
from spanwright.document import ROLES, Argument, Document, Frame, Span
from spanwright.errors import UsageError
from spanwright.evaluation.roles import Heads
from spanwright.features.sparse import Rows, sum_rows
from spanwright.features.word_table import StoredWords, WordTable
from spanwright.frames import HEAD, PREDICATE
from spanwright.structures.choice import softmax
from spanwright.tasks.base import Annotator, Request
from spanwright.tasks.layers import Parse
from spanwright.tasks.parsing.parser import Stage, StoredStage
from spanwright.tasks.reasons import Explanation
from spanwright.tasks.roles.decoding import MOST_CORE_ROLES, chosen_roles, constrained, phrases
from spanwright.tasks.roles.recipes import COLUMNS, PAIR_COLUMNS
from spanwright.tasks.roles.rolesets import Rolesets
from spanwright.tasks.roles.syntax import Parts, Syntax, with_parses
from spanwright.tasks.spans import with_spans
from spanwright.text.keys import keys_of

_CORE = re.compile(r"(?:ARG|A)[0-5A]", re.IGNORECASE)
_GROUP_PARTS = 1024
"""So many parts' features fit the processor's cache."""
_FAINTEST = -4.5
"""A candidate with lower log odds is pruned."""


class RoleState(Struct, tag="roles", tag_field="kind"):
    labels: list[str]
    rolesets: dict[str, list[str]]
    predicates: StoredStage
    senses: StoredStage
    candidates: StoredStage
    roles: StoredStage
    """Its first column is for no role."""
    trust: float
    """The factor on an argument's probability when the parse is the bundled parser's."""
    words: StoredWords | None = None


def stage_of(stored: StoredStage, labels: int = 1) -> Stage:
    return Stage(stored, 1, labels, COLUMNS, PAIR_COLUMNS)


def salted(features: Rows, keys: Keys, size: int) -> Rows:
    """Give each part features of its own key, such as a roleset's."""
    salts = (keys % np.uint64(size)).astype(np.int32).repeat(np.diff(features.bounds))
    return features._replace(rows=features.rows ^ salts)


def _scores(stage: Stage, syntax: Syntax, parts: Parts, keys: Keys | None = None) -> Floats:
    scores = np.empty((len(parts.rows), stage.weights.shape[1]), np.float32)
    for first in range(0, len(scores), _GROUP_PARTS):
        own = slice(first, first + _GROUP_PARTS)
        features = syntax.features(stage.features, Parts(parts.rows[own], parts.values[own]))
        sum_rows(
            features if keys is None else salted(features, keys[own], stage.features.size), stage.weights, scores[own]
        )
    return scores


def likely_candidates(stage: Stage, syntax: Syntax, candidates: Parts) -> Offsets:
    return np.flatnonzero(_scores(stage, syntax, candidates)[:, 0] > _FAINTEST)


class RoleLabeller(Annotator):
    task = "roles"

    def __init__(self, state: RoleState, parse: Parse) -> None:
        self.state, self.labels, self._parse = state, state.labels, parse
        self._core = np.array([False, *(bool(_CORE.fullmatch(label)) for label in state.labels)])
        if not (state.labels and 0 < state.trust <= 1):
            raise ValueError("its roles make no sense")
        self._rolesets, self._classes = Rolesets(state.rolesets), WordTable(state.words) if state.words else None
        self._predicates, self._senses, self._candidates = map(
            stage_of, (state.predicates, state.senses, state.candidates)
        )
        self._roles = stage_of(state.roles, len(self._core))

    def annotate(self, documents: Sequence[Document], request: Request) -> list[Document]:
        cleared = [with_spans(each, [], (request.source,)) for each in documents]
        places = [at for at, each in enumerate(documents) if not each.reviewed and each.text.strip()]
        parses = zip(places, with_parses([documents[at] for at in places], self._parse), strict=True)
        parsed = {at: each for at, each in parses if each.tokens}
        given = [_given(cleared[at], each) if request.fixed else None for at, each in parsed.items()]
        trusts = [1 if each is documents[at] else self.state.trust for at, each in parsed.items()]
        frames = self._frames(list(parsed.values()), given, trusts, request) if parsed else []
        found = dict(zip(parsed, frames, strict=True))
        return [_with_frames(each, found.get(at, []), request.source) for at, each in enumerate(cleared)]

    def _frames(
        self, documents: list[Document], given: list[dict[int, Frame] | None], trusts: list[float], request: Request
    ) -> list[list[Frame]]:
        syntax = Syntax(documents, self._rolesets, self._classes)
        firsts = syntax.batch.document_bounds
        is_open = np.repeat([each is None for each in given], np.diff(firsts))
        chances = np.zeros(len(is_open))
        odds = _scores(self._predicates, syntax, Parts.of_tokens(np.flatnonzero(is_open)))[:, 0]
        chances[is_open] = (1 + np.tanh(odds / 2)) / 2
        fixed = {
            first + at: each
            for first, own in zip(firsts.tolist(), given, strict=False)
            for at, each in (own or {}).items()
        }
        chances[list(fixed)] = 1
        predicates = np.flatnonzero(chances >= max(0.5, request.min_score))
        senses, sense_chances = self._choose_senses(syntax, predicates, fixed)
        shifts = syntax.batch.offsets[:-1].repeat(np.diff(firsts))
        starts, ends = (syntax.batch.starts - shifts).tolist(), (syntax.batch.ends - shifts).tolist()
        texts = [documents[at].text for at in (firsts.searchsorted(predicates, "right") - 1).tolist()]

        def span(text: str, first: int, last: int, label: str, score: float) -> Span:
            return Span(
                starts[first], ends[last], label, text[starts[first] : ends[last]], score, request.source, ROLES
            )

        frames = []
        rounded = (each.round(4).tolist() for each in (chances[predicates], chances[predicates] * sense_chances))
        for token, text, sense, chance, score in zip(predicates.tolist(), texts, senses, *rounded, strict=True):
            trigger = fixed[token].trigger if token in fixed else span(text, token, token, PREDICATE, chance)
            frames.append(Frame(trigger, [], sense or None, score, request.source))
        chances *= np.repeat(trusts, np.diff(firsts))
        for frame, head, first, last, label, score in self._arguments(syntax, predicates, chances):
            if score >= request.min_score:
                phrase = span(texts[frame], first, last, self.labels[label - 1], score)
                phrase.attrs = {HEAD: [starts[head], ends[head]]}
                frames[frame].arguments.append(Argument(phrase, phrase.label, score))
        return [frames[a:b] for a, b in pairwise(predicates.searchsorted(firsts).tolist())]

    def _choose_senses(self, syntax: Syntax, predicates: Offsets, fixed: dict[int, Frame]) -> tuple[list[str], Doubles]:
        if not len(predicates):
            return [], np.zeros(0)
        options = [
            [label] if (label := token in fixed and fixed[token].label) else self._rolesets.of(syntax.words[token])
            for token in predicates.tolist()
        ]
        names, sizes = list(chain.from_iterable(options)), list(map(len, options))
        bounds, parts = bounds_of(sizes), Parts.of_tokens(predicates.repeat(sizes))
        _, chances = softmax(_scores(self._senses, syntax, parts, keys_of(names))[:, 0], bounds)
        best = np.lexsort((-chances, parts.rows[:, 1]))[bounds[:-1]]
        senses = [names[at] for at in best.tolist()]
        syntax.set_senses(predicates, senses)
        return senses, chances[best]

    def _arguments(
        self, syntax: Syntax, predicates: Offsets, chances: Doubles
    ) -> list[tuple[int, int, int, int, int, float]]:
        """Return rows of (frame, head, first token, last token, label, probability)."""
        parts = syntax.candidates(predicates)
        parts = parts.take(likely_candidates(self._candidates, syntax, parts))
        scores = _scores(self._roles, syntax, parts)[:, : len(self._core)].astype(np.float64)
        frames, edges = predicates.searchsorted(parts.rows[:, 1]), np.arange(len(predicates) + 1)
        weighed = self._core & (self._core.cumsum() <= MOST_CORE_ROLES)
        marginals = constrained(np.exp(scores - log_sum_exp(scores)), frames.searchsorted(edges), weighed)
        labels = chosen_roles(marginals, frames, self._core)
        kept = np.flatnonzero(labels)
        pairs, frames, labels = parts.rows[kept], frames[kept], labels[kept]
        extents = phrases(syntax, pairs, frames.searchsorted(edges))
        columns: tuple[Array, ...] = (
            frames,
            pairs[:, 2],
            *extents.T,
            labels,
            (marginals[kept, labels] * chances[pairs[:, 1]]).round(4),
        )
        return list(zip(*(each.tolist() for each in columns), strict=True))

    def settings(self) -> dict[str, object]:
        rolesets = set(chain.from_iterable(self.state.rolesets.values()))
        return {"rolesets": len(rolesets), "templates": [each or "bias" for each in self._roles.features.templates]}

    def explain(self, document: Document, places: Sequence[tuple[int, int]]) -> list[Explanation]:
        raise UsageError("The features of roles are hashed, so it can't name them. `extract` shows each role's score.")


def _given(document: Document, parsed: Document) -> dict[int, Frame] | None:
    """Return by token the predicates that have no arguments yet, or None if the document doesn't say where they are."""
    frames = {id(s): Frame(s, []) for s in document.spans or () if s.layer == ROLES and s.label == PREDICATE}
    frames |= {id(each.trigger): each for each in document.frames or () if each.trigger.layer == ROLES}
    if not frames and document.frames != []:
        return None
    heads = Heads(parsed)
    waiting = (each for each in frames.values() if not each.arguments and each.trigger.status != "rejected")
    return {token: each for each in waiting if (token := heads.token(each.trigger)) is not None}


def _with_frames(document: Document, found: list[Frame], source: str) -> Document:
    """Add the frames, but for the predicates that a person has rejected, or whose frames from this model stay."""
    if document.reviewed:
        return document
    old, spans = document.frames or [], list(document.spans or ())
    settled = {each.trigger.start for each in old if each.source == source}
    settled |= {s.start for s in spans if s.layer == ROLES and s.label == PREDICATE and s.status == "rejected"}
    found, present = [each for each in found if each.trigger.start not in settled], set(map(id, spans))
    for frame in found:
        trigger = frame.trigger
        if id(trigger) in present:  # A given one may be several words.
            frame.arguments = [a for a in frame.arguments if a.span.end <= trigger.start or a.span.start >= trigger.end]
        spans += [*[trigger] * (id(trigger) not in present), *(each.span for each in frame.arguments)]
    spans.sort(key=lambda span: (span.start, -span.end))
    return replace(document, spans=spans, frames=[*old, *found])
