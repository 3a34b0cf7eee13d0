import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyriver import progress
from storyriver.errors import UserError
from storyriver.text.stanza_annotator import (
    LONGEST_PIECE,
    annotate,
    entity_kind,
    pieces,
)
from storyriver.text.stanza_models import installed_version
from storyriver.text.tokens import TOKEN_SCHEMA

SALE = "Anna Berg bought the ferries in Norvia. Meridian Airways sold 45 percent on Monday."
TEXTS = [
    SALE,
    "",
    "Omar",
    "Farmers wanted copper after the strike.\nThe crews blocked a quick takeover au Louvre.",
    " \n\t",
    " ".join([SALE, "They don't say who sold frozen juice, wax and wheat."] * 20),
    "Zażółć 中文 🙂 \x00\x1f <PAD> <UNK> http://example.com/a?b=1 a\u200bb",
    SALE,
]


def entities(tokens):
    named = tokens.with_columns(number=pl.col("begins_entity").cum_sum()).drop_nulls("entity")
    joined = named.group_by("number", "entity", maintain_order=True).agg("surface")
    return [(" ".join(words), kind) for _, kind, words in joined.iter_rows()]


def sentences(tokens):
    grouped = tokens.group_by("text", "sentence", maintain_order=True).agg("surface")
    return [" ".join(words) for words in grouped["surface"]]


def letters(text):
    return "".join(text.split())


def test_tokens_carry_lemmas_tags_and_entities(models):
    tokens = annotate([SALE], "en")
    assert tokens.schema == TOKEN_SCHEMA
    assert tokens.select("surface", "lemma", "tag").rows()[2:5] == [
        ("bought", "buy", "VERB"),
        ("the", "the", "DET"),
        ("ferries", "ferry", "NOUN"),
    ]
    assert entities(tokens) == [
        ("Anna Berg", "person"),
        ("Norvia", "place"),
        ("Meridian Airways", "organisation"),
        ("45 percent", "number"),
        ("Monday", "number"),
    ]
    assert len(sentences(tokens)) == 2


def test_surfaces_are_the_text_as_written(models):
    tokens = annotate(["They don't say who sold copper au Louvre."], "en")
    assert sentences(tokens) == ["They do n't say who sold copper au Louvre ."]
    assert "not" in tokens["lemma"]


def test_a_line_break_ends_a_sentence(models):
    assert sentences(annotate(["Omar sold the\nferries."], "en")) == ["Omar sold the", "ferries ."]


def test_the_result_is_the_same_batched_or_not(models):
    together = annotate(TEXTS, "en")
    for number, text in enumerate(TEXTS):
        own, alone = together.filter(text=number), annotate([text], "en")
        assert own.drop("text", "sentence").equals(alone.drop("text", "sentence"))
        assert sentences(own) == sentences(alone)
        assert letters("".join(own["surface"])) == letters(text)


def test_threads_get_the_same_result(models):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(annotate, [TEXTS] * 4, ["en"] * 4))
    assert all(result.equals(results[0]) for result in results)


@pytest.mark.parametrize("texts", [[], [""], ["", " \n "]])
def test_empty_texts_have_no_tokens(models, texts):
    assert annotate(texts, "en").equals(TOKEN_SCHEMA.to_frame())


def test_a_sentence_of_50000_words_is_read_in_short_pieces(models):
    text = " ".join(random.Random(0).choices(["a", "the", "wax", "and", "in", "sold"], k=50_000))
    fractions = []
    with progress.listening(fractions.append):
        tokens = annotate([text, SALE], "en")
    long = tokens.filter(text=0)
    assert "".join(long["surface"]) == letters(text)
    assert long["sentence"].value_counts()["count"].max() < LONGEST_PIECE / 2
    assert entities(tokens.filter(text=1)) == entities(annotate([SALE], "en"))
    assert len(fractions) > 2
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_a_language_needs_no_entities_lemmas_or_multi_word_tokens(models):
    tokens = annotate(["Omar sold the ferries."], "xx")
    assert tokens["lemma"].to_list() == ["Omar", "sold", "the", "ferries", "."]
    assert tokens["tag"][1] == "VERB"
    assert entities(tokens) == []


def test_an_alias_names_the_same_models(models):
    assert installed_version("english") == installed_version("en")
    assert annotate([SALE], "english").equals(annotate([SALE], "en"))


@given(st.lists(st.tuples(st.text("ab .,\n\t。", max_size=9), st.integers(1, 400)), max_size=6))
@settings(derandomize=True, deadline=None)
def test_pieces_are_short_and_lose_nothing(runs):
    text = "".join(run * times for run, times in runs)
    found = list(pieces(text))
    assert all(0 < len(piece) <= LONGEST_PIECE for piece in found)
    assert letters("".join(found)) == letters(text)


def test_a_long_paragraph_is_cut_between_sentences():
    found = list(pieces("Mr. Berg of Acme Corp. sold ferries, he said. " * 100))
    assert len(found) > 1
    assert all(piece.endswith("he said.") for piece in found)


@pytest.mark.parametrize(
    ("entity_type", "kind"),
    [("PER", "person"), ("persName", "person"), ("PERCENT", "number"), ("LOCATION", "place")],
)
def test_each_tag_set_maps_to_the_same_kinds(entity_type, kind):
    assert entity_kind(entity_type) == kind


def test_the_version_follows_the_models_and_needs_them_all(models):
    before = installed_version("en")
    (models / "en/ner/tiny.pt").write_bytes(b"other weights")
    assert installed_version("en") not in (before, None)
    assert installed_version("de") is None

    catalogue = json.loads((models / "resources.json").read_text())
    catalogue["en"]["pretrain"] = {"vectors": {}}
    catalogue["en"]["pos"]["tiny"]["dependencies"] = [{"model": "pretrain", "package": "vectors"}]
    (models / "resources.json").write_text(json.dumps(catalogue))
    assert installed_version("en") is None


def test_asking_for_the_version_imports_no_torch(models):
    script = (
        "import sys; from storyriver.text.stanza_models import installed_version;"
        "assert installed_version('en') and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_default_folder_is_the_one_that_stanza_uses(monkeypatch):
    from stanza.resources.common import USER_CACHE_DIR

    from storyriver.text import stanza_models

    monkeypatch.delenv("STANZA_RESOURCES_DIR", raising=False)
    assert str(stanza_models.models_folder().parent) == USER_CACHE_DIR


def test_a_damaged_model_is_an_error_with_the_cure(models):
    (models / "en/pos/tiny.pt").write_bytes(b"half a file")
    with pytest.raises(UserError, match=r"could not load.*models download --language en"):
        annotate([SALE], "en")


def test_the_published_english_models_read_news():
    if not installed_version("en"):
        pytest.skip("Stanza's English models are not on this machine")
    texts = ["Barack Obama visited Paris on Monday.", "The banks were raising rates by 2 percent."]
    tokens = annotate(texts, "en")
    assert {("Barack Obama", "person"), ("Paris", "place")} <= set(entities(tokens))
    assert ("2 percent", "number") in entities(tokens)
    assert {"bank", "raise", "rate"} <= set(tokens["lemma"])
    alone = annotate(texts[1:], "en")
    assert tokens.filter(text=1).drop("text", "sentence").equals(alone.drop("text", "sentence"))
