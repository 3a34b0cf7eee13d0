"""gensim's NPMI on counts made beforehand; its own counting is a Python loop over pairs."""

from typing import Any

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from numpy.typing import NDArray

from storyriver.topics.cooccurrence import Cooccurrence


class _Counts(dict[Any, int]):
    """Articles by term and by pair of terms, in the shape of gensim's accumulators."""

    num_docs: int


class _CountedModel(CoherenceModel):  # type: ignore[misc]
    def __init__(self, counts: _Counts, terms: list[int]) -> None:
        dictionary = Dictionary()
        dictionary.token2id = {str(term): term for term in terms}
        super().__init__(topics=[terms], texts=[], dictionary=dictionary, coherence="c_npmi")
        self._accumulator = counts


def npmi(pairs: NDArray[np.int64], found: Cooccurrence) -> NDArray[np.float64]:
    """For each row of two terms, scored as a topic of its own."""
    keys = list(map(tuple, pairs.tolist()))
    counts = _Counts(zip(found.chosen.tolist(), found.alone.tolist(), strict=True))
    counts.update(zip(keys, found.in_pairs(pairs).tolist(), strict=True))
    counts.num_docs = found.articles
    model = _CountedModel(counts, found.chosen.tolist())
    return np.array(model.get_coherence_per_topic([[pair] for pair in keys]))
