"""The threads of an event that a user chose: by a code, a storyline or a SQL condition."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from storyriver.errors import UserError
from storyriver.lake import Output, Snapshot, Unit, checkpoints
from storyriver.report import Section, counted, number, printable
from storyriver.settings import Settings
from storyriver.stages.label_storylines import live_id
from storyriver.stages.stage import Runner, addresses
from storyriver.tables.labels import EVENT_THREAD_ARTICLES, EVENT_THREADS, EVENTS, STORYLINE_EVENT

if TYPE_CHECKING:
    from storyriver.labels.labeller import FittedTopics

EVENT_SETTINGS = (
    "topics",
    "labeller",
    "judge",
    "judge_exponents",
    "thread_word_share",
    "stop_list",
    "stop_words",
    "seed",
)
DEFAULT_THREADS = 5

_VERSION = 1
_HEADLINES = 3
# The paper's Tables 4 and 5 have "say" and "pct" as thread words, which wr3 would never choose.
_AS_PUBLISHED = {"stop_list": "paper", "judge": "wr1"}


@dataclass(frozen=True)
class Event:
    """Its articles meet every condition that is given."""

    name: str
    code: str | None = None
    storyline: int | None = None
    where: str | None = None

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.name.isprintable():
            raise UserError("An event's name must be printable text; give one such as oil.")
        if self.name.removeprefix(STORYLINE_EVENT).isdigit() and not self.name.isdigit():
            raise UserError(
                f"{self.name!r} names that storyline's own threads; choose another name."
            )
        if (self.code, self.storyline, self.where) == (None, None, None):
            raise UserError(
                "Say which articles the event has: give --code, --storyline or --where."
            )

    def condition(self, snapshot: Snapshot) -> str:
        """In SQL, on `articles`."""
        conditions = []
        if self.code is not None:
            conditions.append("list_contains(codes, '{}')".format(self.code.replace("'", "''")))
        if self.storyline is not None:
            conditions.append(
                "article_id IN (SELECT article_id FROM storyline_articles "
                f"WHERE storyline_id = {live_id(snapshot, self.storyline)})"
            )
        if self.where is not None:
            conditions.append(f"({self.where})")
        return " AND ".join(conditions)


def event_settings(snapshot: Snapshot, given: Mapping[str, Any]) -> Settings:
    """The lake's settings and the given ones; but a window's number of topics suits no event."""
    chosen = {name: value for name, value in given.items() if value is not None}
    for name in sorted(chosen.keys() - set(EVENT_SETTINGS)):
        raise UserError(f"{name!r} is no setting of an event; use {', '.join(EVENT_SETTINGS)}.")
    values = {**snapshot.settings, **chosen}
    if chosen.get("topics", "auto") == "auto":
        values["topics"] = DEFAULT_THREADS
    if values["labeller"] != "phrases":
        values |= {name: own for name, own in _AS_PUBLISHED.items() if name not in chosen}
    return Settings.parse(values)


def event_articles(snapshot: Snapshot, condition: str) -> list[str]:
    """The ids of the articles that meet a condition. Of copies, only the original counts."""
    import duckdb

    with snapshot.connect() as connection:
        try:
            chosen = connection.view("articles").filter(condition)
            found = chosen.select("coalesce(duplicate_of, article_id)").distinct().fetchall()
        except duckdb.Error as error:
            reason = str(error).partition("\n")[0]
            raise UserError(
                f"--where must be a condition on the columns of articles, such as "
                f"\"headline ILIKE '%oil%'\": {reason}"
            ) from None
    if not found:
        raise UserError(f"No article meets {printable(condition)}; widen the choice.")
    return sorted(article for (article,) in found)


def fit_event(snapshot: Snapshot, article_ids: Iterable[str], settings: Settings) -> FittedTopics:
    """With the settings that `event_settings` gives."""
    from storyriver.labels.excerpts import joined
    from storyriver.labels.threads import fit_threads
    from storyriver.stages.passages import load_passages

    wanted = list(article_ids)
    windows = [load_passages(snapshot, key, wanted) for key in snapshot.units("vocabulary")]
    windows = [window for window in windows if window.articles.height]
    fitted = windows and fit_threads(joined(windows), int(settings.topics), settings)
    if not fitted:
        raise UserError("The event's articles hold no words to model; widen the choice.")
    return fitted


@dataclass(frozen=True, repr=False)
class _ThreadsWork:
    name: str
    condition: str
    article_ids: list[str]
    snapshot: Snapshot
    settings: Settings

    def __call__(self) -> list[Unit]:
        root, used = self.snapshot.root, self.settings.model_dump(include=set(EVENT_SETTINGS))
        texts = addresses(self.snapshot, "vocabulary")
        address = checkpoints.digest(
            _VERSION, self.name, self.condition, self.article_ids, used, texts
        )
        unit = checkpoints.find(root, "event", address)
        return [
            unit or checkpoints.save(root, "event", self.name, address, address, self._output(used))
        ]

    def _output(self, used: dict[str, Any]) -> Output:
        from storyriver.labels.threads import thread_tables

        fitted = fit_event(self.snapshot, self.article_ids, self.settings)
        threads, members = thread_tables(fitted, self.settings)
        event = {
            "condition": self.condition,
            "settings": json.dumps(used),
            "articles": members.height,
        }
        frames = {
            EVENTS: pl.DataFrame([event]),
            EVENT_THREADS: threads,
            EVENT_THREAD_ARTICLES: members,
        }
        return Output(
            {table: frame.with_columns(event=pl.lit(self.name)) for table, frame in frames.items()}
        )


def with_event(
    snapshot: Snapshot, event: Event, given: Mapping[str, Any], runner: Runner
) -> Snapshot:
    """An earlier event of that name is replaced."""
    settings, condition = event_settings(snapshot, given), event.condition(snapshot)
    work = _ThreadsWork(
        event.name, condition, event_articles(snapshot, condition), snapshot, settings
    )
    return snapshot.with_units(runner("event", [work], settings))


def thread_sections(snapshot: Snapshot, name: str) -> list[Section]:
    """An event's labels beside their best headlines, as in the labelling paper's Table 6."""
    with snapshot.connect() as connection:
        threads = connection.execute(
            """
            WITH headlines AS (
                SELECT thread, coalesce(nullif(headline, ''), left(body, 100)) AS text,
                    min(rank) rank
                FROM thread_articles JOIN day_articles USING (article_id)
                WHERE event = $name GROUP BY ALL
            )
            SELECT thread, label, is_story, articles, thread_words, phrases,
                (SELECT list(text ORDER BY rank) FROM headlines h WHERE h.thread = t.thread)[:$most]
            FROM threads t WHERE event = $name ORDER BY thread
            """,
            {"name": name, "most": _HEADLINES},
        ).fetchall()
    rows = [
        (
            thread,
            label if is_story else f"{label} (no story)",
            number(articles),
            words,
            phrases[:_HEADLINES],
            "\n".join(map(printable, headlines or [])),
        )
        for thread, label, is_story, articles, words, phrases, headlines in threads
    ]
    total = counted(sum(thread[3] for thread in threads), "article")
    header = ("thread", "label", "articles", "thread words", "phrases", "best headlines")
    return [Section(f"Threads of {name} ({total})", header=header, rows=rows)]
