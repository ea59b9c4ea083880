"""Time expressions on TempEval-3's platinum set, and how the cost grows with a document's length."""

import spanwright as sw
from benchmarks.harness import Bench, peak_bytes, show


def _figures(scores) -> str:
    return ", ".join(f"{name} {100 * value:.1f}" for name, value in scores.figures.items())


def run(bench: Bench) -> None:
    train, test = (list(sw.read(bench.corpus(f"timex/te3-{part}.tar"))) for part in ("tbaq", "platinum"))
    seconds, trained = bench.timed(lambda: sw.train(train, task="times"))
    bundled = sw.load("times")
    show("Platinum, trained on TimeBank and AQUAINT", f"{_figures(sw.evaluate(test, trained))}; {seconds:.1f} s")
    show("Platinum, the bundled `times`", _figures(sw.evaluate(test, bundled)))
    show("TimeBank and AQUAINT, the bundled `times`", _figures(sw.evaluate(train, bundled)))

    stories = [sw.Document(each.text, meta=each.meta) for each in train]
    seconds, _ = bench.timed(lambda: list(bundled.pipe(stories)))
    show("News, words a second", f"{sum(len(each.text.split()) for each in stories) / seconds:,.0f}")
    text, usual = "\n\n".join(each.text for each in stories), sum(len(each.text) for each in stories) // len(stories)
    for shorter in (usual, 10 * usual):
        costs = []
        for length in (shorter, 10 * shorter):
            starts = range(0, 200 * usual, length)
            pieces = [sw.Document(text[start : start + length], meta=stories[0].meta) for start in starts]
            seconds, _ = bench.timed(lambda pieces=pieces: [bundled(each) for each in pieces])
            peaks = [peak_bytes(lambda each=each: bundled(each)) for each in pieces]
            costs.append((seconds / len(pieces), sum(peaks) / len(pieces)))
        time, memory = (long / short for short, long in zip(*costs, strict=True))
        show(
            f"A document of {10 * shorter:,} characters, beside a tenth",
            f"{time:.1f}x the time, {memory:.1f}x the memory",
        )
