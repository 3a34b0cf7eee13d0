"""Tokens and sentences of languages that put spaces between words."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain

import numpy as np
import polars as pl
import pyarrow.compute as pc

from storyriver.text.language import among, base_code, sentence_starters, words
from storyriver.text.tokens import Tokens, distinct, offsets, previous, ranges
from storyriver.topics.arrays import sums

LINE_END = "\n"
LINK = r"(?i:https?://|www\.)\S*[^\s.,;:!?)\]”'>]|[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9.-]+[A-Za-z]"
TICKER = r"<[A-Z0-9]{1,6}(?:\.[A-Za-z]{1,3})?>"
_LETTER = r"[^\W\d_]"
_DOTTED = rf"(?:{_LETTER}\.){{2,}}|{_LETTER}(?:\.{_LETTER}){{1,5}}\b"
_FIGURE = rf"\d+(?:[.,:/]\d+)+{_LETTER}*"
_INITIAL = r"[A-Z]\.$"
_POSSESSIVE = r"'[sS]\b"
_MARK = r"\n|[^\s\x00-\x1f\x7f-\x9f]"
_LOOK_ALIKES = {"’": "'", "ʼ": "'", "‐": "-", "‑": "-"}
_INVISIBLE = dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
_ELIDING = {"fr", "it", "ca"}
_TERMINALS = r"^[.!?。！？؟।]$"
_CLOSERS = r"^[”’')\]»」』）]$"


def tokenise(texts: pl.Series, language: str) -> Tokens:
    """Forms have `surface` and `opens`."""
    # Most runs between spaces recur, so the slow pattern only reads the distinct ones.
    spaced = texts.str.replace_all(LINE_END, f" {LINE_END} ", literal=True).to_arrow()
    runs = pc.split_pattern(spaced, " ")
    encoded = runs.flatten().dictionary_encode()
    cut = _cutter(language)
    tidied = _tidy(pl.Series(encoded.dictionary), language).to_list()
    pieces = list(map(cut, tidied))
    surfaces = pl.Series("surface", list(chain.from_iterable(pieces)), pl.String)
    forms, piece_forms = distinct(surfaces.to_frame())
    piece_counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
    chosen = encoded.indices.to_numpy()
    lengths = piece_counts[chosen]
    ids = piece_forms[ranges(offsets(piece_counts)[chosen], lengths)]
    starts = offsets(sums(lengths, runs.offsets.to_numpy().astype(np.int64)))
    return with_sentences(Tokens(forms, ids, starts), language)


def with_sentences(tokens: Tokens, language: str) -> Tokens:
    """Add `opens` to the forms, and take out the line ends."""
    surface = pl.col("surface")
    terminal = tokens.each(surface.str.contains(_TERMINALS))
    closer = tokens.each(surface.str.contains(_CLOSERS))
    line_end = tokens.each(surface == LINE_END)
    lower = tokens.each(surface.str.contains(r"^\p{Ll}"))
    ends = terminal | (closer & previous(terminal | (closer & previous(terminal))))
    opens = previous(ends) & ~terminal & ~closer & ~(lower & previous(closer))

    # A full stop can end both an abbreviation and the sentence: "in the U.S. The president".
    dotted = tokens.each(surface.str.contains(r"\p{L}\.$"))
    opens |= previous(dotted) & tokens.each(among("surface", sentence_starters(language)))
    # A line that was only wrapped goes on in lower case or after a comma.
    after_line = previous(line_end & ~previous(tokens.each(surface == ",")))
    opens |= (after_line & ~lower) | previous(line_end & opens)

    kept = ~line_end
    starts = offsets(sums(kept, tokens.starts))
    opens = opens[kept]
    opens[starts[starts < len(opens)]] = True
    return Tokens(tokens.forms, tokens.ids[kept], starts).flag("opens", opens)


def _tidy(runs: pl.Series, language: str) -> pl.Series:
    runs = runs.str.normalize("NFC").str.replace_many(_LOOK_ALIKES | _INVISIBLE)
    # A straight quote that does not begin its run is a closing one.
    runs = runs.str.replace_all(r'([^\s(\[])"', "${1}”")
    if base_code(language) in _ELIDING:
        return runs.str.replace_all(r"(?i)\b([cdjlmnst]|[a-z]*qu|[a-z]*ll|un)'", "${1} ")
    return runs


@cache
def _cutter(language: str) -> Callable[[str], tuple[str, ...]]:
    # Python's \w leaves out the vowel signs of Indic and Arabic scripts.
    signs = "".join(c for c in map(chr, range(0x300, 0x2000)) if unicodedata.category(c)[0] == "M")
    run = rf"[^\W_]++(?:[{signs}\u200c]++[^\W_]*+)*+"
    part = rf"(?:{_DOTTED}|{_FIGURE}|{run})"
    word = rf"{run}\.(?:com|org|net|gov)\b|{part}(?:(?!{_POSSESSIVE})[-&']{part})*"
    abbreviations = "|".join(sorted(words(language, "abbreviations"))) or "(?!)"
    choices = LINK, TICKER, rf"(?:{abbreviations})\.", _INITIAL, _POSSESSIVE, word, _MARK
    pattern = re.compile("|".join(choices))
    return lru_cache(maxsize=1 << 17)(lambda run: tuple(pattern.findall(run)))
