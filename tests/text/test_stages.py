import logging
from datetime import date

import polars as pl
import pytest

from storyriver import pipeline
from storyriver.errors import UserError
from storyriver.lake import Lake, Snapshot
from storyriver.stages import extract
from storyriver.stages.passages import load_passages
from storyriver.tables import text as tables

WINDOW = "2023-12-11"
NEWS = [
    ("2024-01-02", "Ferry strike", "Crews in Bergen stayed ashore. Talks failed."),
    ("2024-01-03", "Ferry strike", "Crews in Bergen stayed ashore. Talks failed."),
    ("2024-01-03", "", "The harvest in Peru was poor."),
    ("2024-01-03", "", "El presidente dijo que la economía va bien y que los precios bajan."),
    ("2024-01-04", "", "It is 42."),
]


def advance(lake, sources=(), **given):
    settings = pipeline.settings_for(lake, {"annotator": "rules", **given})
    if sources:
        lake, _ = extract.load(lake, sources, settings, pipeline.run_directly, False)
    return pipeline.advance(lake, settings, pipeline.run_directly, pipeline.TEXT_STAGES)


def load(root, rows=NEWS, **given):
    frame = pl.DataFrame(rows, ["date", "headline", "text"], orient="row")
    return advance(Snapshot(root), (frame,), origin=date.fromisoformat(WINDOW), **given)


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    return load(tmp_path_factory.mktemp("text"))


def test_every_article_is_modelled_or_listed_with_a_reason(lake):
    reasons = lake.read(tables.UNMODELLED).sort("reason").select("reason", "other_language").rows()
    assert reasons == [("duplicate", None), ("no terms", None), ("other language", "es")]
    facts = lake.units("vocabulary")[WINDOW].facts
    assert (facts["documents"], facts["duplicates"], facts["other_language"]) == (2, 1, 1)
    assert lake.read(tables.MENTIONS)["name"].sort().to_list() == ["Bergen", "Peru"]


def test_passages_agree_with_the_documents(lake):
    read, documents = load_passages(lake, WINDOW), lake.read(tables.DOCUMENTS)
    assert read.articles.equals(documents.select("article_id", "day"))
    ids = read.lexicon["term_id"][read.forms].drop_nulls()
    assert ids.to_list() == documents["terms"].explode().to_list()
    assert read.sentences.tolist() == [0] * 2 + [1] * 6 + [2] * 3 + [1] * 7


def test_passages_hold_whatever_is_asked_for(lake):
    copy = lake.read(tables.DUPLICATES)["article_id"].item()
    assert load_passages(lake, WINDOW, [copy, "unknown"]).articles["article_id"].to_list() == [copy]
    assert load_passages(lake, WINDOW, []).starts.tolist() == [0]


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ({"topics": 7}, set()),
        ({"stop_words": "ferry"}, {"vocabulary"}),
        ({"spelling": "paper"}, {"spell", "vocabulary"}),
        ({"language": "es"}, {"annotate", "spell", "vocabulary"}),
    ],
)
def test_a_setting_redoes_only_what_reads_it(lake, change, redone):
    assert set(pipeline.Outcome(lake, advance(lake, **change)).redone) == redone


def test_a_lake_in_the_wrong_language_is_an_error_that_names_the_flag(tmp_path):
    with pytest.raises(UserError, match="--language zh"):
        load(tmp_path, [("2024-01-02", "经济", "中国经济持续增长。")])


def test_a_stray_foreign_article_alone_in_its_window_is_only_listed(tmp_path):
    lake = load(tmp_path, [*NEWS, ("2024-06-02", "经济", "中国经济持续增长。")])
    assert [unit.facts["documents"] for unit in lake.units("vocabulary").values()] == [2, 0]


def test_without_models_auto_is_rules_and_stanza_an_error(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with caplog.at_level(logging.INFO, "storyriver"):
        chosen = [pipeline.settings_for(Snapshot(tmp_path), {}).annotator for _ in range(2)]
    assert chosen == ["rules", "rules"]
    [line] = caplog.messages
    assert "storyriver models download --language en" in line
    with pytest.raises(UserError, match="storyriver models download --language en"):
        pipeline.settings_for(Snapshot(tmp_path), {"annotator": "stanza"})


def test_only_a_new_lake_takes_up_stanza(lake, tmp_path, monkeypatch):
    monkeypatch.setattr("storyriver.text.stanza_models.installed_version", lambda language: "1")
    assert pipeline.settings_for(Snapshot(tmp_path), {}).annotator == "stanza"
    assert pipeline.settings_for(lake, {"annotator": "auto"}).annotator == "rules"


def test_reuters(reuters_lake):
    lake = Lake(reuters_lake).snapshot()
    terms, corrections = lake.read(tables.TERMS), lake.read(tables.CORRECTIONS)
    assert {"Fed", "U.S.", "futures", "interest", "bill", "OPEC"} <= set(terms["term"])
    assert not {"mln", "dlrs", "pct", "Reuter", "reuter", "say"} & set(terms["term"])
    names = terms.filter("is_name").select("window_start", word=pl.col("term").str.to_lowercase())
    assert corrections.height > 500
    assert corrections.join(names, ["window_start", "word"]).is_empty()
    assert lake.read(tables.UNMODELLED)["other_language"].count() < 5


def test_the_chinese_programme(shared_data, tmp_path):
    source = str(shared_data / "xinwen-lianbo-2023.jsonl")
    days = {"start": "2023-01-09", "end": "2023-02-19"}
    terms = set(
        advance(Snapshot(tmp_path), (source,), language="zh", **days).read(tables.TERMS)["term"]
    )
    assert {"土耳其", "地震", "春运"} <= terms
    assert not {"联播", "快讯", "消息"} & terms
