"""The trained resolver."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from spanwright.document import MENTIONS, Document, Span
from spanwright.errors import UsageError
from spanwright.tasks.base import Annotator, Request
from spanwright.tasks.coref.clustering import cluster
from spanwright.tasks.coref.mentions import describe
from spanwright.tasks.coref.pairs import Features, candidates
from spanwright.tasks.coref.scoring import Linker, LinkerState
from spanwright.tasks.entities import EntityState, EntityTagger
from spanwright.tasks.layers import Parse
from spanwright.tasks.lexicon import Lexicon
from spanwright.tasks.reading import Reading, analyse, has_parse, read
from spanwright.tasks.reasons import Explanation, Weighted
from spanwright.tasks.spans import with_spans
from spanwright.tasks.tokenising import with_tokens
from spanwright.text.batch import SEGMENT, Segmenter

MENTION = "mention"


class CorefState(Struct, tag="coref", tag_field="kind"):
    detector: EntityState
    linker: LinkerState
    singletons: bool
    """Whether the corpus has entities of one mention."""


def given_mentions(document: Document) -> list[Span]:
    """Return a span for each extent among a person's or a corpus's mentions and clusters."""
    members = [span for each in document.clusters or () for span in each]
    members += [span for span in document.spans or () if span.layer == MENTIONS]
    kept = (
        span
        for span in members
        if span.status == "accepted" or not (span.status or (span.source and span.layer == MENTIONS))
    )
    return list({(span.start, span.end): span for span in kept}.values())


def parsed(documents: Sequence[Document], parse: Parse, segment: Segmenter = SEGMENT) -> list[Document]:
    """Return the bare texts with their own parses, or else with the bundled model's."""
    bare = [
        Document(each.text, tokens=each.tokens, sentences=each.sentences, sections=each.sections) for each in documents
    ]
    fresh = iter(parse(with_tokens(segment([each for each in bare if not has_parse(each)]))))
    return [each if has_parse(each) else next(fresh) for each in bare]


def readings_of(documents: Sequence[Document], spans: Sequence[Sequence[Span]], lexicon: Lexicon) -> list[Reading]:
    readings = read(documents, spans)
    analyse(readings, [()] * len(readings), list, lambda span: False)
    lexicon.describe(readings)
    return readings


class Resolver(Annotator):
    task = "coref"

    def __init__(self, state: CorefState, parse: Parse) -> None:
        self.state, self.labels, self._parse = state, [MENTION], parse
        self._detector, self._linker = EntityTagger(state.detector), Linker(state.linker)
        self._lexicon = Lexicon(state.detector.knowledge)

    def annotate(self, documents: Sequence[Document], request: Request) -> list[Document]:
        texts = parsed(documents, self._parse, self._detector.segment)
        if request.fixed or not any(each.tokens for each in texts):
            found = [
                [Span(each.start, each.end, MENTION, each.text) for each in given_mentions(own)] for own in documents
            ]
        else:
            found = self._detector.find(self._detector.segment(texts), Request(request.source))
        named = [
            {each.end: each for each in sorted(own.predictions(), key=lambda span: -span.start)} for own in documents
        ]
        for spans, entities in zip(found, named, strict=True):  # An entity is a mention, though the detector missed it.
            ends = {span.end for span in spans}
            spans += [
                Span(each.start, each.end, MENTION, each.text, each.score)
                for each in entities.values()
                if each.end not in ends
            ]
        readings = readings_of(texts, found, self._lexicon)
        return [
            _written(each, self._clusters(reading, own, request), request.source)
            for each, reading, own in zip(documents, readings, named, strict=True)
        ]

    def _clusters(self, reading: Reading, entities: dict[int, Span], request: Request) -> list[list[Span]]:
        """`entities` are the document's, by their ends. A mention stands for the one that ends with its head."""
        if not reading.mentions:
            return []
        mentions = describe(reading, self._lexicon)
        named = [entities.get(int(reading.ends[each.head])) or entities.get(each.span.end) for each in reading.mentions]
        named = [
            own if own and own.start <= reading.starts[each.head] else None
            for each, own in zip(reading.mentions, named, strict=True)
        ]
        ids = [(each.kb, *each.ids) if each and each.ids else None for each in named]
        pairs = candidates(mentions)
        choices = cluster(
            pairs, self._linker(Features(mentions, pairs)), not self._linker.predictor, mentions.strings["gender"], ids
        )
        linked = {first: each for (first, _), each in zip(choices, named, strict=True) if each and each.ids}
        clusters: dict[int, list[Span]] = {}
        for mention, entity, (first, chance) in zip(reading.mentions, named, choices, strict=True):
            span = replace(mention.span, layer=MENTIONS, source=request.source)
            span.score = round(chance * (1 if span.score is None else span.score), 4)
            if not entity and (known := linked.get(first)):
                span.label, span.ids, span.kb, span.name = known.label, list(known.ids or ()), known.kb, known.name
            if span.score >= request.min_score:
                clusters.setdefault(first, []).append(span)
        return [each for each in clusters.values() if len(each) > 1 or self.state.singletons]

    def settings(self) -> dict[str, object]:
        return {
            "singletons": self.state.singletons,
            "features": len(self.state.linker.keys),
            **self._detector.settings(),
        }

    def strongest(self, top: int) -> Weighted:
        predictor = self._linker.predictor
        of_links = predictor.strongest(top) if predictor else {"antecedents": self.state.linker.strongest[:top]}
        return of_links | self._detector.strongest(top)

    def explain(self, document: Document, places: Sequence[tuple[int, int]]) -> list[Explanation]:
        raise UsageError("A coreference model can't explain one choice. `inspect` lists its strongest features.")


def _written(document: Document, clusters: list[list[Span]], source: str) -> Document:
    """Replace this model's earlier clusters, but not one with a span that a person has judged."""
    if document.reviewed:
        return document
    kept = [each for each in document.clusters or () if any(span.source != source or span.status for span in each)]
    spans = sorted((span for each in clusters for span in each), key=lambda span: (span.start, -span.end))
    document = with_spans(replace(document, clusters=kept), spans, (source,))
    taken = {id(span) for each in kept for span in each}
    free = (
        span
        for span in document.spans or ()
        if span.source == source and span.status != "rejected" and id(span) not in taken
    )
    present = {(span.start, span.end, span.label): span for span in free}
    found = (
        [present[key] for span in each if (key := (span.start, span.end, span.label)) in present] for each in clusters
    )
    return replace(document, clusters=[*kept, *filter(None, found)])
