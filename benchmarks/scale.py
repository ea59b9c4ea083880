"""`extract` on one worker and on two, its memory, and MEDLINE XML to a linked database."""

import gzip
import re
import tarfile
from itertools import count, cycle, islice
from pathlib import Path
from xml.sax.saxutils import escape

import spanwright as sw
from benchmarks.harness import CRFSUITE, SPANWRIGHT, Bench, show, show_speed

FILES, MEDLINE = 16, 36_000_000


def medline_files(bench: Bench) -> Path:
    """Real records, with their authors, headings and references, each given one of the 31,782 abstracts as its text."""
    with tarfile.open(bench.corpus("pubmed-text/original/alzheimer-pubmed-xml.tar")) as archive:
        xml = "".join(archive.extractfile(each).read().decode() for each in archive if each.isfile())
    records = [each for each in re.findall(r"(?s)<PubmedArticle>.*?</PubmedArticle>", xml) if "<Abstract>" in each]
    documents, folder, articles = (
        list(sw.read(bench.corpus("pubmed-text/abstracts.tsv"))),
        bench.scratch / "medline",
        [],
    )
    for number, record, document in zip(count(1), cycle(records), documents):
        cut = document.sections[0].end if document.sections[0].label == "title" else 0
        title, abstract = escape(document.text[:cut]), escape(document.text[cut:].strip())
        parts = {"PMID": number, "ArticleTitle": title, "Abstract": f"<AbstractText>{abstract}</AbstractText>"}
        for name, content in parts.items():
            record = re.sub(
                rf"(?s)<{name}\b.*?</{name}>", lambda _, n=name, c=content: f"<{n}>{c}</{n}>", record, count=1
            )
        articles.append(record)
    folder.mkdir()
    for number in range(FILES):
        own = "\n".join(islice(articles, number, None, FILES))
        (folder / f"{number:02}.xml.gz").write_bytes(
            gzip.compress(f"<PubmedArticleSet>{own}</PubmedArticleSet>".encode(), 6)
        )
    return folder


def linkers(bench: Bench) -> list[object]:
    for name, kb in (("diseases", "ncbi-disease/ctd-diseases.tsv"), ("genes", "gene-norm/Homo_sapiens.gene_info")):
        sw.train(task="links", kb=bench.corpus(kb)).save(bench.scratch / f"{name}.model")
    return ["-m", bench.scratch / "diseases.model", "-m", bench.scratch / "genes.model"]


def run_workers(bench: Bench) -> None:
    table, output = bench.corpus("pubmed-text/abstracts.tsv"), bench.scratch / "out.jsonl"
    one, two = (bench.command(*SPANWRIGHT, "extract", table, "-o", output, "--workers", each) for each in (1, 2))
    show_speed("The default suite on 31,782 abstracts, two workers beside one", two.seconds, one.seconds)
    large = bench.command(*SPANWRIGHT, "extract", *[table] * 10, "-o", output, "--workers", 2, repeats=1)
    ratio = f"{large.megabytes / two.megabytes:.2f}x as much"
    show(
        "The largest process's memory, on ten times the input",
        f"{large.megabytes:.0f} MB",
        f"{two.megabytes:.0f} MB",
        ratio,
    )


def run_medline(bench: Bench) -> None:
    folder, models, peer = medline_files(bench), linkers(bench), bench.scratch / "n.crf"
    train, table = bench.corpus("ncbi-disease/train.pubtator"), bench.corpus("pubmed-text/abstracts.tsv")
    bench.command(*CRFSUITE, "train", train, peer, "--merge-types", "Disease", "--trainer", "pa", repeats=1)
    theirs = bench.command(*CRFSUITE, "extract", peer, table, bench.scratch / "out.jsonl", repeats=1).seconds
    for name, chosen in (("tagged", []), ("tagged and linked", models)):
        database = bench.scratch / f"{name}.db"
        ours = bench.command(
            *SPANWRIGHT, "extract", folder, "-m", "biomedical", *chosen, "-o", database, "--workers", 2, repeats=1
        )
        show_speed(f"MEDLINE XML to a database, {name}, on two workers, beside one tagger", ours.seconds, theirs)
    with sw.Database(database) as opened:
        show("Its size", f"{database.stat().st_size / 1e6:.0f} MB for {len(opened):,} documents")
        documents = list(opened)
    seconds, _ = bench.timed(lambda: sw.write(documents, bench.scratch / "again.db"), 1)
    show("The one writer alone", f"{seconds:.1f} s")
    writing, work = (each / len(documents) * MEDLINE / 3600 for each in (seconds, 2 * ours.seconds))
    show("Projected size of all of MEDLINE", f"{database.stat().st_size / len(documents) * MEDLINE / 1e9:.0f} GB")
    for cores in (2, 16, 256):
        hours = f"to a database {max(work / cores, writing):.2g}, to a folder {(work - writing) / cores:.2g}"
        show(f"Projected hours on {cores} cores", hours)
