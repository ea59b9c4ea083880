"""Coreference on LitBank, in its ten folds."""

import tarfile
from pathlib import PurePath

from msgspec.structs import replace

import spanwright as sw
from benchmarks.harness import Bench, peak_bytes, show
from spanwright.models.bundle import parse_with_bundled
from spanwright.tasks.coref.resolver import parsed
from spanwright.tasks.coref.task import TASK

FIGURES = ("MUC F1", "B-cubed F1", "CEAF-e F1", "CoNLL average")


def _ids(bench: Bench, fold: int, part: str) -> list[str]:
    with tarfile.open(bench.corpus("litbank/tenfold-splits.tar")) as archive:
        member = next(each for each in archive if each.name.endswith(f"{fold}/{part}.ids"))
        return [PurePath(line).stem for line in archive.extractfile(member).read().decode().split()]


def _folds(bench: Bench, books: dict[str, sw.Document], learner: str) -> sw.Model:
    gold, found = [], {True: [], False: []}
    for fold in range(10):
        train, test = ([books[id_] for id_ in _ids(bench, fold, part)] for part in ("train", "test"))
        model = sw.train(train, task="coref", learner=learner)
        gold += test
        for given, documents in found.items():
            documents += model.pipe((TASK.hide(each, given) for each in test), fixed=given)
    for given, documents in found.items():
        figures = sw.evaluate(gold, documents, task="coref").figures
        show(
            f"`{learner}`, {'gold' if given else 'found'} mentions",
            ", ".join(f"{name} {100 * figures[name]:.1f}" for name in FIGURES),
        )
    return model


def run(bench: Bench) -> None:
    books = list(sw.read(bench.corpus("litbank/coref-conll.tar")))
    seconds, model = bench.timed(lambda: sw.train(books[:80], task="coref"), 1)
    show("Training on 80 excerpts, with parsing", f"{seconds:.1f} s")
    for count in (1, 10):
        text = "\n\n".join(each.text for each in books[80 : 80 + count])
        seconds, _ = bench.timed(lambda text=text: model(text))
        peak = peak_bytes(lambda text=text: model(text))
        show(f"One raw text of {len(text.split()):,} words", f"{seconds:.3f} s, {peak / 1e6:.0f} MB")
    # Parsed once for all the folds.
    texts = parsed(books, parse_with_bundled)
    by_id = {each.id.split()[0]: replace(each, tokens=text.tokens) for each, text in zip(books, texts, strict=True)}
    for learner in ("ranking", "svm"):
        _folds(bench, by_id, learner)
