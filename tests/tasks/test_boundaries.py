import random

import numpy as np
import pytest

import spanwright as sw

WORDS = ["北京", "大学", "我", "喜欢", "图书馆", "他们"]


def sentence(rng):
    words = [*rng.choices(WORDS, k=rng.randint(2, 6)), "了"]
    ends = np.cumsum(list(map(len, words)))
    tokens = sw.Tokens(np.append(0, ends[:-1]), ends, [str(len(word)) for word in words])
    return sw.Document("".join(words), tokens=tokens, sentences=[(0, int(ends[-1]))])


def test_words_and_sentences_are_learned_from_a_treebank_without_spaces(tmp_path):
    rng = random.Random(0)
    sw.train([sentence(rng) for _ in range(1200)], task="tags").save(tmp_path / "m")
    model = sw.load(tmp_path / "m")
    document = model("我喜欢北京大学了他们喜欢图书馆了")
    assert document.tokens.tags == list("122212231")
    assert document.sentences == [(0, 8), (8, 16)]
    given = sentence(rng)
    assert list(model.pipe([document.text, given, ""])) == [document, given, model("")]


@pytest.mark.parametrize(
    "sentences",
    [
        ["I met Mrs. Bennet and Mr. Darcy there.", "Dr. Smith left St. Louis."],
        ["Mrs. Dalloway said that she would buy the flowers."],
        ["See Fig. 2 and Prof. Jones vs. Ms. Lee, e.g. Smith et al. 2004."],
        ["Cells of Y. pestis were given i.v. into mice.", "They died."],
        ["We sold pens, ink, etc.", "The shop was full."],
    ],
)
def test_the_bundled_tagger_knows_abbreviations_that_its_treebank_hardly_has(sentences):
    document = sw.load("pos")(" ".join(sentences))
    assert [document.text[start:end] for start, end in document.sentences] == sentences


@pytest.mark.parametrize("text", [".", "A.", "Dr", " ", "a b"])
def test_the_shortest_texts_keep_all_of_their_characters(text):
    tokens = sw.load("pos")(text).tokens or ()
    assert "".join(text[token.start : token.end] for token in tokens) == text.replace(" ", "")
