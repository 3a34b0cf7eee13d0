"""The promises that hold across all stages."""

import subprocess
import sys
from datetime import date

import polars as pl
import pytest

import storyriver
from storyriver import pipeline
from storyriver.demo import generate
from storyriver.lake import Lake
from storyriver.settings import LakeSettings
from storyriver.stages.model import default_topics

TEXT_STAGES = {"read", "source", "extract", "annotate", "spell", "vocabulary"}


def checksums(lake):
    return {(unit.stage, unit.key): unit.checksums for unit in Lake(lake).published().all_units()}


def fits(outcome):
    return {key: unit.facts for key, unit in outcome.after.units("model").items()}


def test_a_second_run_does_nothing(demo_archive, own_lake):
    assert pipeline.is_current(pipeline.Request(own_lake, (demo_archive,)))
    outcome = storyriver.run(demo_archive, lake=own_lake)
    assert outcome.redone == {}
    assert "up to date" in repr(outcome)


@pytest.mark.parametrize(("room", "windows_at_once"), [(100_000, 4), (4_000, 2), (1_000, 1)])
def test_large_windows_take_turns(own_lake, monkeypatch, room, windows_at_once):
    monkeypatch.setattr("storyriver.stages.stage._ARTICLES_IN_MEMORY", room)
    lake, at_once = Lake(own_lake).published(), {}
    for stage in ("annotate", "vocabulary"):
        lake = lake.without(stage, lake.units(stage))

    def runner(stage, work, settings):
        at_once[stage] = settings.workers
        return pipeline.run_directly(stage, work, settings)

    pipeline.advance(lake, pipeline.settings_for(lake, {"cores": 4}), runner)
    assert at_once == {"annotate": 4, "vocabulary": windows_at_once}


def test_planning_imports_nothing_heavy():
    heavy = "{'prefect', 'numba', 'scipy', 'gensim', 'torch', 'matplotlib'}"
    code = f"import sys, storyriver.pipeline; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize("command", [["status"], ["run", "--direct"], ["show", "1"]])
def test_a_command_with_nothing_to_compute_loads_no_compiler(own_lake, command):
    python = [sys.executable, "-X", "importtime", "-m", "storyriver"]
    done = subprocess.run([*python, *command, "--lake", own_lake], capture_output=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.decode().splitlines() if line.strip()}
    assert "storyriver.lake" in imported
    assert not {"numba", "scipy"} & imported


def test_more_topics_redo_the_model_and_no_text_and_are_remembered(own_lake):
    outcome = storyriver.run(lake=own_lake, topics=12)
    assert {"model", "storylines", "label", "evaluate", "river"} <= outcome.redone.keys()
    assert not TEXT_STAGES & outcome.redone.keys()
    assert {facts["topics"] for facts in fits(outcome).values()} == {12}
    assert storyriver.run(lake=own_lake).redone == {}


def test_every_recorded_setting_is_in_a_fingerprint():
    declared = {name for stage in pipeline.STAGES for name in stage.settings}
    assert declared == set(LakeSettings.model_fields)


def test_one_and_two_cores_write_the_same_bytes(demo_archive, tmp_path):
    for cores in "12":
        command = [sys.executable, "-m", "storyriver", "run", demo_archive, "--direct"]
        options = ["--annotator", "rules", "--cores", cores, "--lake", tmp_path / cores]
        subprocess.run([*command, *options], check=True, capture_output=True)
    assert checksums(tmp_path / "1") == checksums(tmp_path / "2")


def test_a_new_day_refits_its_own_window_from_its_last_fit(demo_archive, demo_lake, tmp_path):
    *_, day_before, last_day = Lake(demo_lake).published().units("extract")
    storyriver.run(demo_archive, lake=tmp_path, annotator="rules", end=day_before)
    outcome = storyriver.run(lake=tmp_path)
    closed, open_ = fits(outcome)
    assert outcome.redone["annotate"] == [last_day]
    assert outcome.redone["model"] == [open_]
    assert (fits(outcome)[open_]["parent"], fits(outcome)[open_]["context"]) == (open_, [closed])

    refitted = pipeline.refit(tmp_path, {}).after.units("model")
    at_once = Lake(demo_lake).published().units("model")
    assert [u.checksums for u in refitted.values()] == [u.checksums for u in at_once.values()]


def test_a_deleted_page_comes_back(own_lake):
    page = (own_lake / "river.html").read_bytes()
    (own_lake / "river.html").unlink()
    assert not pipeline.is_current(pipeline.Request(own_lake))
    storyriver.run(lake=own_lake)
    assert (own_lake / "river.html").read_bytes() == page


@pytest.mark.parametrize(
    ("texts", "settings"),
    [
        (["Crews stayed ashore as the ferry strike went on."], {}),
        (["Crews stayed ashore as the ferry strike went on.", "Frost hit plums."], {"topics": 40}),
        (["It is what it is.", "12 13 14"], {}),
        ([f"Word{'x' * n} alone{'y' * n}" for n in range(30)], {}),
    ],
)
def test_too_little_news_still_gives_a_lake(tmp_path, texts, settings):
    frame = pl.DataFrame({"text": texts}).with_columns(date=date(2024, 3, 4))
    outcome = storyriver.run(frame, lake=tmp_path, annotator="rules", **settings)
    counted = storyriver.connect(tmp_path).sql("SELECT count(*) FROM articles")
    assert counted.fetchall() == [(len(texts),)]
    assert "None yet" in repr(outcome)


def test_the_default_number_of_topics():
    assert [default_topics(n) for n in (10, 200, 600, 83_650)] == [5, 8, 20, 104]
    assert [default_topics(n, inherited=40) for n in (100, 8_000, 10_000)] == [40, 40, 51]
    assert [default_topics(n, 5, filled=1 / 8) for n in (600, 83_650)] == [24, 208]


def test_a_lake_that_is_fed_takes_its_topics_early(tmp_path):
    generate(tmp_path / "archive", articles=3000, weeks=1, seed=0)
    *days, last = sorted((tmp_path / "archive").glob("[0-9]*.zip"))[:5]

    def load(source):
        outcome = storyriver.run(source, lake=tmp_path / "lake", annotator="rules")
        [(key, facts)] = fits(outcome).items()
        return facts["topics"], outcome.after.units("vocabulary")[key].facts["documents"]

    first, articles = load(days)
    assert first == default_topics(articles)
    monday = date.fromisoformat(days[0].stem)
    late = pl.DataFrame({"text": ["Frost hit the plum harvest."], "date": [monday]})
    assert load(late)[0] == first
    topics, articles = load(last)
    assert topics == default_topics(articles, filled=5 / 42) > 1.8 * first


@pytest.mark.parametrize(
    "words",
    [{"OPEC", "oil"}, {"Japan", "trade"}, {"Brazil", "debt"}, {"wheat", "export"}, {"dollar"}],
)
def test_an_analyst_finds_the_big_stories_of_1987(reuters_lake, words):
    tops = storyriver.connect(reuters_lake).sql(
        "SELECT list(term) FROM storyline_words WHERE rank <= 10 GROUP BY storyline_id, slice_start"
    )
    # The shortest of them, the trade dispute, fills five weeks.
    assert sum(words <= set(top) for (top,) in tops.fetchall()) >= 3


def test_all_of_reuters_is_accounted_for_and_its_empty_months_are_gaps(reuters_lake):
    counts = storyriver.connect(reuters_lake).sql(
        """
        SELECT (SELECT count(*) FROM articles) + (SELECT count(*) FROM rejected),
            (SELECT count(*) FROM articles WHERE 'crude' IN codes),
            (SELECT count(*) FROM storyline_slices WHERE month(slice_start) IN (5, 7, 8, 9))
        """
    )
    assert counts.fetchall() == [(21_578, 634, 0)]
