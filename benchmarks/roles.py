"""Semantic roles: trained on PropBank's EWT with the treebank's words, and scored on Universal Propositions."""

from msgspec.structs import replace

import spanwright as sw
from benchmarks.harness import Bench, peak_bytes, show
from spanwright.formats.masked import restore_words


def _figures(scores) -> str:
    others = ", ".join(f"{name} {100 * value:.2f}" for name, value in scores.figures.items())
    return f"F1 {100 * scores.f1:.2f} ({others}), calibration error {scores.details.calibration.error:.3f}"


def _growth(bench: Bench, model, text: str) -> tuple[float, int]:
    seconds, _ = bench.timed(lambda: model(text), 5)
    return seconds, peak_bytes(lambda: model(text))


def run(bench: Bench) -> None:
    skeletons = list(sw.read(bench.corpus("srl-ewt/propbank-skel.tar")))
    train, phrases = (
        list(restore_words(skeletons, sw.read(bench.corpus(f"ud-ewt/{part}.conllu")))) for part in ("train", "test")
    )
    test = list(sw.read(bench.corpus("srl-ewt/up-test.conllu")))
    sw.train(train[:2], task="roles")
    seconds, model = bench.timed(lambda: sw.train(train, task="roles"), 1)
    model.save(bench.scratch / "roles.model")
    show("Roles, training", f"{seconds:.0f} s, {(bench.scratch / 'roles.model').stat().st_size / 1e6:.0f} MB")
    unparsed = [replace(each, tokens=sw.Tokens(each.tokens.starts, each.tokens.ends)) for each in test]
    ours = list(sw.Pipeline([sw.load("pos"), sw.load("parser")]).pipe(unparsed))
    for name, gold, options in (
        ("given predicates, gold parses", test, {"given": True}),
        ("given predicates, our tags and parses", ours, {"given": True}),
        ("gold parses", test, {}),
        ("raw text", test, {"raw": True}),
        ("PropBank's phrases, given predicates, gold parses", phrases, {"given": True}),
    ):
        show(f"Roles, {name}", _figures(sw.evaluate(gold, model, details=True, **options)))

    words = sum(len(each.tokens) for each in test)
    parsed = [sw.Document(each.text, tokens=each.tokens, sentences=each.sentences) for each in test]
    for name, inputs in (("parsed text", parsed), ("raw text", [each.text for each in test])):
        seconds, _ = bench.timed(lambda inputs=inputs: list(model.pipe(inputs)))
        show(f"Roles from {name}, words a second", f"{words / seconds:,.0f}")
    text = " ".join(" ".join(each.text for each in train).split()[:400])
    (short, small), (long, large) = (_growth(bench, model, "\n\n".join([text] * times)) for times in (1, 10))
    show("Roles on 4,000 words, beside 400", f"{long / short:.1f}x the time, {large / small:.1f}x the memory")
