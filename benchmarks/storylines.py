"""How far turning points, surges, births and ids can be trusted.

    python -m benchmarks.storylines planted [--seeds 3] [--first-seed N] [CASE ...]
    python -m benchmarks.storylines shuffled REUTERS [--shuffles 20]
    python -m benchmarks.storylines real REUTERS
    python -m benchmarks.storylines daily REUTERS

Without --first-seed the archives have seeds that were never used before.
"""

import secrets
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import numpy as np
import polars as pl

import storyriver
from storyriver import pipeline
from storyriver.demo import Resend, Story, Surge, Turn, generate
from storyriver.lake import Lake
from tests.storylines.measures import (
    build,
    closed_window_checksums,
    examples_found,
    found_and_planted,
    kept_across_boundaries,
    live_ids,
    mixed_plans,
    rows,
)

REUTERS = click.argument("reuters", type=click.Path(exists=True, path_type=Path))
# What should last from one day to the next.
_LASTING = {
    "ids": "SELECT storyline_id FROM storyline_facts",
    "pairs of storyline and article": """
        SELECT storyline_id, article_id FROM storyline_articles WHERE slice_start >= {since}
    """,
    "turning points": """
        SELECT storyline_id, slice_start FROM storyline_steps
        WHERE is_turn AND slice_start >= {since}
    """,
}


def _plain(count: int) -> list[Story]:
    return [Story(f"plain {number}") for number in range(count)]


def _ten(weekly: int, *events: Turn | Surge | Resend) -> list[Story]:
    return [Story(f"case {n}", weekly=weekly, events=events) for n in range(10)] + _plain(10)


def _born(weekly: int) -> list[Story]:
    return [Story(f"case {n}", weekly=weekly, spans=((3, 6),)) for n in range(5)] + _plain(15)


def _churn() -> list[Story]:
    """Seven begin each week, run for eight and never change: about 100 in a window."""
    return [
        Story(f"short {n}", spans=((max(0, n // 7 - 7), min(n // 7 + 1, 24)),)) for n in range(210)
    ]


# For each case: its stories, articles, weeks and settings.
CASES = {
    "demo": (None, 3000, 12, {}),
    "mixed": (mixed_plans(), 8000, 12, {}),
    "mixed-spare-topics": (mixed_plans(), 8000, 12, {"topics": 60}),
    "lone-turn-104": ([Story("a", events=(Turn(3),)), *_plain(103)], 12000, 6, {"topics": 104}),
    "fifth": (_ten(40, Turn(3, 0.2)), 4800, 6, {}),
    "tenth": (_ten(40, Turn(3, 0.1)), 4800, 6, {}),
    "most-words": (_ten(40, Turn(3, 0.8)), 4800, 6, {}),
    "ten-a-week": (_ten(10, Turn(3)), 3000, 6, {}),
    "fifth-ten-a-week": (_ten(10, Turn(3, 0.2)), 3000, 6, {}),
    "five-a-week": (_ten(5, Turn(3)), 3000, 6, {}),
    "re-sent": (_ten(20, Resend(3)), 3600, 6, {}),
    "surge-x4-ten-a-week": (_ten(10, Surge(3)), 6000, 6, {}),
    "surge-x2.5": (_ten(20, Surge(3, 2.5)), 9000, 6, {}),
    "born-ten-a-week": (_born(10), 3600, 6, {}),
    "born-four-a-week": (_born(4), 3600, 6, {}),
    "churn-100-topics": (_churn(), 27000, 24, {"topics": 100}),
    "churn-160-topics": (_churn(), 27000, 24, {"topics": 160}),
}


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@click.group(help=__doc__)
def main() -> None: ...


@main.command()
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--seeds", default=3)
@click.option("--first-seed", default=lambda: secrets.randbelow(10**6), type=int)
def planted(cases: tuple[str, ...], seeds: int, first_seed: int) -> None:
    """Precision and recall of what is found in the very slice in which it was planted."""
    print(f"seeds from {first_seed}")
    for case in cases or CASES:
        stories, articles, weeks, settings = CASES[case]
        tally: Counter[tuple[str, str]] = Counter()
        for seed in range(first_seed, first_seed + seeds):
            with _scratch() as folder:
                truth = generate(
                    folder / "archive", articles=articles, weeks=weeks, seed=seed, stories=stories
                )
                build(folder / "lake", folder / "archive", **settings)
                for kind, (found, true) in found_and_planted(folder / "lake", truth).items():
                    tally[kind, "found"] += len(found)
                    tally[kind, "right"] += sum(event in true for event in found)
                    tally[kind, "planted"] += len(true)
                    tally[kind, "recalled"] += len(true & set(found))
        for kind in ("turn", "surge", "birth"):
            right, found, recalled, true = (
                tally[kind, count] for count in ("right", "found", "recalled", "planted")
            )
            if found or true:
                print(f"{case:20} {kind:6} precision {right}/{found}  recall {recalled}/{true}")


@main.command()
@REUTERS
@click.option("--shuffles", default=20)
def shuffled(reuters: Path, shuffles: int) -> None:
    """False alarms: the first window, with its dates dealt out anew and everything fitted again."""
    with _scratch() as folder:
        build(folder, reuters, end="1987-04-05")
        query = "SELECT day AS date, headline, body FROM articles ORDER BY article_id"
        articles = storyriver.connect(folder).sql(query).pl()
    rows = []
    for seed in range(shuffles):
        dealt = articles.with_columns(pl.col("date").shuffle(seed))
        with _scratch() as folder:
            build(folder, dealt)
            ours = _counts(folder)
            build(folder, turning_rule="quartile")
            rows.append((*ours, _counts(folder)[1]))
        print(
            "steps {}, turning {:.1%}, surges {}, births {}; paper's rule {:.1%}".format(*rows[-1])
        )
    _, turning, surges, births, paper = np.array(rows).T
    print(
        f"of {shuffles} windows, {np.count_nonzero(turning)} have a turning point, "
        f"{np.count_nonzero(surges)} a surge and {np.count_nonzero(births)} a birth; by the "
        f"paper's rule {np.count_nonzero(paper)} have turning points, on {paper.min():.0%} to "
        f"{paper.max():.0%} of their steps"
    )


@main.command()
@REUTERS
def real(reuters: Path) -> None:
    """With the true dates: how much is flagged, and what survives a boundary and a new fit."""
    with _scratch() as folder:
        build(folder, reuters)
        print("steps {}, turning {:.1%}, surges {}, births {}".format(*_counts(folder)))
        for name, kinds in examples_found(folder).items():
            print(f"{name}: {', '.join(kinds) or 'missed'}")
        for window, share in kept_across_boundaries(folder).items():
            print(f"into the window of {window}, {share:.1%} of shared tokens keep their storyline")
        build(folder, turning_rule="quartile")
        print(f"by the paper's rule, turning {_counts(folder)[1]:.1%}")
        for change in ({"seed": 1}, {"topics": 60}, {"topics": 25}):
            before = live_ids(folder)
            build(folder, **change)
            after = live_ids(folder)
            print(f"{change}: {len(before & after)} of {len(before)} ids kept, {len(after)} in use")


@main.command()
@REUTERS
def daily(reuters: Path) -> None:
    """Load a day at a time."""
    with _scratch() as folder:
        build(folder / "whole", reuters)
        articles = storyriver.connect(folder / "whole").sql("FROM articles").pl()
        articles = articles.select("headline", "body", date="day").sort("date", "headline", "body")
        lake, closed, moved = folder / "lake", {}, 0
        yesterday: dict[str, set[object]] = {}
        kept: dict[str, list[tuple[int, int]]] = {name: [] for name in _LASTING}
        for (day,), news in articles.group_by("date", maintain_order=True):
            build(lake, news)
            # Closed windows cannot change, and would flatter the shares.
            newest = f"'{max(Lake(lake).snapshot().units('model'))}'"
            for name, query in _LASTING.items():
                if before := yesterday.get(name):
                    same = before.intersection(rows(lake, query.format(since="'1970-01-01'")))
                    kept[name].append((len(same), len(before)))
                yesterday[name] = set(rows(lake, query.format(since=newest)))
            print(day, *(f"{len(found)} {name}" for name, found in yesterday.items()), sep=", ")
            checksums = closed_window_checksums(lake)
            moved += sum(checksums[window] != closed[window] for window in closed)
            closed = checksums
        for name, days in kept.items():
            print(
                f"{name}: {np.divide(*np.sum(days, axis=0)):.1%} kept over {len(days)} days, "
                f"{min(same / all_ for same, all_ in days):.1%} on the worst"
            )
        print(f"closed windows changed {moved} times")
        for how in ("a day at a time", "at once"):
            pipeline.update(pipeline.Request(lake))
            scores = rows(lake, "SELECT perplexity FROM window_scores ORDER BY articles DESC")
            print(f"perplexity of the fullest window, loaded {how}: {scores[0][0]:.0f}")
            build(lake, refit=True)


def _counts(lake: Path) -> tuple[int, float, int, int]:
    query = """
        SELECT count(*), coalesce(avg(is_turn::INTEGER), 0),
            (SELECT count(*) FROM surges), (SELECT count(*) FROM births)
        FROM storyline_steps
    """
    return storyriver.connect(lake).sql(query).fetchall()[0]


if __name__ == "__main__":
    main()
