"""What one more day costs, on a lake of a year and on one of six weeks.

Both lakes end in the same window of the same generated archive, and lack its last day. That day's
file then appears in the recorded folder, and `storyriver run --direct` is timed as a process.
FOLDER keeps the lakes for the next time.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import click

from storyriver.demo import generate

WINDOW_WEEKS = 6


def timed(*arguments: object) -> tuple[float, float]:
    """Wall and CPU seconds of one command."""
    command = [sys.executable, "-m", "storyriver", *map(str, arguments), "--direct"]
    start, cpu = time.perf_counter(), _children_cpu()
    subprocess.run([*command, "--annotator", "rules"], check=True, capture_output=True)
    return time.perf_counter() - start, _children_cpu() - cpu


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def prepare(folder: Path, days: list[Path]) -> None:
    """A lake of all but the last day, whose file then appears in the recorded folder."""
    source = folder / "source"
    source.mkdir(parents=True)
    for day in days[:-1]:
        shutil.copy(day, source)
    timed("run", source, "--lake", folder / "base")
    shutil.copy(days[-1], source)


def one_more_day(folder: Path) -> tuple[float, float]:
    shutil.rmtree(folder / "lake", ignore_errors=True)
    shutil.copytree(folder / "base", folder / "lake")
    # Or the run's own flushes would wait for the copy to reach the disk.
    os.sync()
    return timed("run", "--lake", folder / "lake")


def afresh(folder: Path) -> tuple[float, float]:
    shutil.rmtree(folder / "lake", ignore_errors=True)
    return timed("run", folder / "source", "--lake", folder / "lake")


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--daily", default=2200, show_default=True, help="Articles a day; RCV1 has 2,200.")
@click.option("--windows", default=9, show_default=True, help="Windows in the long lake.")
@click.option("--repeats", default=5, show_default=True)
def main(folder: Path, daily: int, windows: int, repeats: int) -> None:
    weeks = windows * WINDOW_WEEKS
    folder /= f"{daily}-a-day-for-{weeks}-weeks"
    if not (folder / "ready").exists():
        shutil.rmtree(folder, ignore_errors=True)
        generate(folder / "archive", articles=daily * 7 * weeks, weeks=weeks, seed=0)
        days = sorted((folder / "archive").glob("[0-9]*.zip"))
        # End on a Friday, since weekends are thin.
        prepare(folder / "short", days[-7 * WINDOW_WEEKS : -2])
        prepare(folder / "long", days[:-2])
        (folder / "ready").touch()
    short, fresh = "one day, lake of six weeks", "that window afresh"
    long = f"one day, lake of {weeks} weeks"
    times: dict[str, list[tuple[float, float]]] = {short: [], long: [], fresh: []}
    # In turns, since a machine's speed drifts.
    for _ in range(repeats):
        times[short].append(one_more_day(folder / "short"))
        times[long].append(one_more_day(folder / "long"))
        times[fresh].append(afresh(folder / "short"))
    wall = {name: statistics.median(wall for wall, _ in runs) for name, runs in times.items()}
    for name, runs in times.items():
        cpu = statistics.median(cpu for _, cpu in runs)
        each = " ".join(f"{wall:.1f}" for wall, _ in runs)
        print(f"{name:30} {wall[name]:7.1f} s wall {cpu:7.1f} s CPU  ({each})")
    print(f"long lake / short lake: {wall[long] / wall[short]:.2f} (target: within 0.8 to 1.2)")
    for name in (short, long):
        print(f"{name} / afresh: {wall[name] / wall[fresh]:.3f} (target: under a third)")


if __name__ == "__main__":
    main()
