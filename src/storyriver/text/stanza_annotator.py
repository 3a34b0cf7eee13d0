"""Tokens, lemmas, parts of speech and entities from Stanza's neural models."""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import polars as pl

from storyriver import progress
from storyriver.errors import UserError
from storyriver.text import stanza_models
from storyriver.text.tokens import NUMBER, TOKEN_SCHEMA

# From 1,000 characters on, Stanza tokenises in strides that depend on the rest of the batch. The
# limit also bounds a sentence, and with it the memory of every network.
LONGEST_PIECE = 990
_BATCH_CHARACTERS = {"cpu": 20_000, "cuda": 200_000}
# A CPU pays for padding, so it takes few sentences at a time.
_TAGGER_SENTENCES = {"cpu": 32, "cuda": 1000}
# Where to cut a long paragraph, the best first: after a sentence, after a clause, at a space.
_CUTS = tuple(
    re.compile(f".*(?:{end})")
    for end in (r"""[^\WA-Z]{4}[.!?]["'”’»)]*\s|[。！？।][”」]?""", r"[,;:]\s|[，；]", r"\s")
)
# Each language's models name the entity types in their own way; these are the beginnings.
_ENTITY_TYPES = {
    NUMBER: ("DATE", "TIME", "MONEY", "PERCENT", "ORDINAL", "CARDINAL", "QUANTITY", "NUM"),
    "person": ("PER", "PRS"),
    "organisation": ("ORG",),
    "place": ("GPE", "LOC", "FAC", "PLACE", "GEOG"),
}
_CONTENT_TAGS = ("PROPN", "NOUN", "VERB", "ADJ", "ADV")

# The models keep state between calls, and torch already spreads one batch over the cores.
_turn = threading.Lock()


def annotate(texts: Sequence[str], language: str) -> pl.DataFrame:
    """The texts' tokens, as a frame of TOKEN_SCHEMA. A line break ends a sentence."""
    numbers: dict[str, int] = {}
    uses = [
        (text_number, numbers.setdefault(piece, len(numbers)))
        for text_number, text in enumerate(texts)
        for piece in pieces(text)
    ]
    if not uses:
        return TOKEN_SCHEMA.to_frame()
    frames, done, total = [], 0, sum(map(len, numbers))
    with _turn:
        pipeline = _pipeline(language, stanza_models.installed_version(language))
        for batch in _batches(numbers, _BATCH_CHARACTERS[pipeline.device]):
            documents = zip(batch, pipeline.bulk_process(batch), strict=True)
            rows = [(numbers[piece], *row) for piece, doc in documents for row in _rows(doc)]
            frames.append(pl.DataFrame(rows, TOKEN_SCHEMA, orient="row").rename({"text": "piece"}))
            done += sum(map(len, batch))
            progress.report(done / total)
    return (
        pl.DataFrame(uses, {"text": pl.Int32, "piece": pl.Int32}, orient="row")
        .with_row_index("use")
        .join(pl.concat(frames), "piece", maintain_order="left_right")
        .with_columns(sentence=pl.struct("use", "sentence").rle_id().cast(pl.Int32))
        .select(TOKEN_SCHEMA.names())
    )


def pieces(text: str) -> Iterator[str]:
    """The text's paragraphs with single spaces, the long ones cut."""
    for line in text.split("\n"):
        paragraph, start = " ".join(line.split()), 0
        while start < len(paragraph):
            end = start + LONGEST_PIECE
            if end < len(paragraph):
                cuts = (cut.match(paragraph, start, end) for cut in _CUTS)
                end = next((cut.end() for cut in cuts if cut), end)
            if piece := paragraph[start:end].strip():
                yield piece
            start = end


def _batches(texts: Iterable[str], characters: int) -> Iterator[list[str]]:
    """Pieces of like length go together, so that little of a batch is padding."""
    batch: list[str] = []
    for text in sorted(texts, key=len, reverse=True):
        if batch and len(batch[0]) * (len(batch) + 1) > characters:
            yield batch
            batch = []
        batch.append(text)
    yield batch


@lru_cache(maxsize=1)
def _pipeline(language: str, version: str | None) -> Any:
    """`version` is in the cache's key, so that a worker notices new models."""
    cure = f"run {stanza_models.download_command(language)}"
    if not (models := stanza_models.installed(language)):
        raise UserError(f"Stanza has no models for {language!r} on this machine; {cure}.")
    import stanza
    import torch

    device = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return stanza.Pipeline(
            models.language,
            dir=str(models.folder),
            processors=",".join(models.packages),
            download_method=None,
            device=device,
            pos_batch_size=_TAGGER_SENTENCES[device],
            logging_level="CRITICAL",
        )
    except Exception as error:  # A damaged file fails in pickle, zipfile, torch or Stanza.
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:200]}"
        message = f"Stanza could not load its models in {models.folder} ({cause}); {cure}."
        raise UserError(message) from None


def _rows(document: Any) -> Iterator[tuple[int, str, str, str, str | None, bool]]:
    for number, sentence in enumerate(document.sentences):
        last_type = None
        for token in sentence.tokens:
            position, _, entity_type = (token.ner or "O").partition("-")
            begins = position in ("B", "S") or entity_type != last_type
            last_type, kind = entity_type, entity_kind(entity_type)
            for surface, word in _written_words(token):
                lemma = word.lemma if word.lemma not in (None, "", "_") else surface
                yield number, surface, lemma, word.upos or "X", kind, bool(kind) and begins
                begins = False


def _written_words(token: Any) -> list[tuple[str, Any]]:
    """Labels quote the text: "don't" splits, but French "du" never becomes "de le"."""
    if "".join(word.text for word in token.words) == token.text:
        return [(word.text, word) for word in token.words]
    head = next((word for word in token.words if word.upos in _CONTENT_TAGS), token.words[0])
    return [(token.text, head)]


@lru_cache
def entity_kind(entity_type: str) -> str | None:
    if not entity_type:
        return None
    name = entity_type.upper()
    return next((kind for kind, types in _ENTITY_TYPES.items() if name.startswith(types)), "other")
