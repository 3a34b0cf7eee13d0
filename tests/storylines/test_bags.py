import numpy as np
import pytest
import scipy.sparse as sp

from storyriver.storylines.bags import Bags
from storyriver.topics.corpus import Corpus


@pytest.mark.parametrize("seed", range(20))
def test_counts_agree_with_a_table_of_every_article_family_and_term(seed):
    rng = np.random.default_rng(seed)
    articles, topics, terms = rng.integers(1, 12, 3)
    lengths = rng.integers(0, 3, articles) * rng.integers(0, 15, articles)
    corpus = Corpus.from_lengths(rng.integers(terms, size=lengths.sum()), lengths, terms)
    assigned = rng.integers(topics, size=lengths.sum(), dtype=np.uint16)
    families = rng.integers(topics, size=topics)
    table = np.zeros((articles, topics, terms))
    np.add.at(table, (corpus.articles, families[assigned], corpus.terms), 1)
    wanted = rng.random((articles, topics)) < 0.5

    bags = Bags(corpus, assigned)

    assert (bags.terms().toarray() == table.any(axis=1)).all()
    assert (bags.topics(families).toarray() == table.sum(axis=2)).all()
    words = bags.words(families, sp.csc_array(wanted))
    assert words.has_canonical_format
    assert np.array_equal(words.toarray(), table.transpose(1, 0, 2)[wanted.T])
