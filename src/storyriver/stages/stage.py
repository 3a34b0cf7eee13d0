"""What a stage is, and how its jobs are planned and checkpointed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from storyriver import memory
from storyriver.lake import Output, Snapshot, Unit, checkpoints
from storyriver.settings import LakeSettings, Settings

GRID_SETTINGS = ("slice", "origin", "window_slices")
WHOLE_LAKE = "lake"
# A window of so many articles takes over a gigabyte while a stage works on it.
_ARTICLES_IN_MEMORY = 100_000


class Work(Protocol):
    """One separately retriable task. It can be pickled, and run twice without harm."""

    @property
    def name(self) -> str: ...

    def __call__(self) -> list[Unit]: ...


class Runner(Protocol):
    """Does one stage's independent pieces of work, in threads or as Prefect tasks."""

    def __call__(self, stage: str, work: Sequence[Work], settings: Settings) -> list[Unit]: ...


@dataclass(frozen=True)
class Stage:
    name: str
    version: int
    """Raise it when the same input would give another result."""
    settings: tuple[str, ...]
    """The lake's settings that it reads. Its functions are given no others."""
    inputs: Callable[[Snapshot, Settings], Mapping[str, object]]
    """For each unit that should exist, by key, what it depends on: mostly `Unit.address`es."""
    perform: Callable[[Snapshot, Settings, str], Output]
    provenance: Callable[[Snapshot, Settings, str], object] | None = None
    """What else shapes a unit without ever making it stale, such as its own last version."""
    first: Callable[[Snapshot, Settings, list[str]], str] | None = None
    """Picks the next of the stale keys, for a stage whose units build on each other."""
    holds_window: bool = False
    """Whether a job has a whole window's articles in memory."""

    def view(self, settings: Settings) -> Settings:
        """Settings in which an undeclared one is an AttributeError, so none can be forgotten."""
        view = settings.model_copy()
        for name in LakeSettings.model_fields.keys() - set(self.settings):
            del view.__dict__[name]
        return view

    def fingerprints(self, snapshot: Snapshot, settings: Settings) -> dict[str, str]:
        recipe = self.version, {name: getattr(settings, name) for name in self.settings}
        inputs = self.inputs(snapshot, self.view(settings))
        return {key: checkpoints.digest(self.name, recipe, key, inputs[key]) for key in inputs}

    def plan(self, snapshot: Snapshot, settings: Settings) -> tuple[dict[str, str], set[str]]:
        """The fingerprints of the units that are missing or stale, and the keys now unwanted."""
        wanted, units = self.fingerprints(snapshot, settings), snapshot.units(self.name)
        stale = {
            key: fingerprint
            for key, fingerprint in sorted(wanted.items())
            if key not in units or units[key].fingerprint != fingerprint
        }
        return stale, units.keys() - wanted.keys()

    def jobs_at_once(self, snapshot: Snapshot, settings: Settings, keys: Iterable[str]) -> int:
        """One a core, but large windows take turns, so that memory does not grow with the cores."""
        if not self.holds_window:
            return settings.workers
        windows, days = window_days(snapshot, settings), snapshot.units("extract")
        largest = max(sum(days[day].facts["articles"] for day in windows[key]) for key in keys)
        return max(1, min(settings.workers, _ARTICLES_IN_MEMORY // max(1, int(largest))))


@dataclass(frozen=True, repr=False)
class Job:
    stage: Stage
    snapshot: Snapshot
    settings: Settings
    name: str
    fingerprint: str

    def __call__(self) -> list[Unit]:
        stage, root = self.stage, self.snapshot.root
        arguments = self.snapshot, stage.view(self.settings), self.name
        address = self.fingerprint
        if stage.provenance:
            address = checkpoints.digest(address, stage.provenance(*arguments))
        unit = checkpoints.find(root, stage.name, address) or checkpoints.save(
            root, stage.name, self.name, self.fingerprint, address, stage.perform(*arguments)
        )
        if stage.holds_window:
            memory.release()
        return [unit]


def addresses(snapshot: Snapshot, *stages: str, keys: Iterable[str] | None = None) -> list[str]:
    """The addresses of those stages' units: of all, or of those that have one of `keys`."""
    wanted = None if keys is None else set(keys)
    return [
        unit.address
        for stage in stages
        for key, unit in snapshot.units(stage).items()
        if wanted is None or key in wanted
    ]


def window_days(snapshot: Snapshot, settings: Settings) -> dict[str, list[str]]:
    """The key of each window that holds articles, with the keys of its days."""
    grid = settings.grid
    windows: dict[str, list[str]] = {}
    for day in snapshot.units("extract"):
        windows.setdefault(str(grid.window_start(date.fromisoformat(day))), []).append(day)
    return windows
