"""A task's output as a checkpoint: a folder that appears whole or not at all."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storyriver.lake.snapshot import Unit, checkpoint_folder
from storyriver.tables.declaration import Table

if TYPE_CHECKING:
    import polars as pl

STAGING = ".storyriver-staging"
_UNIT_FILE = "unit.json"


@dataclass(frozen=True)
class Output:
    tables: Mapping[Table, pl.DataFrame | Iterable[pl.DataFrame]] = field(default_factory=dict)
    """A large table may come as frames whose keys follow one another."""
    facts: dict[str, Any] = field(default_factory=dict)
    """A little JSON for the manifest, which planning and summaries read without opening files."""
    exports: Mapping[str, bytes] = field(default_factory=dict)
    """Files, such as the page, that publishing also puts at the top of the lake."""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def find(root: Path, stage: str, address: str) -> Unit | None:
    try:
        return Unit(
            **json.loads((root / checkpoint_folder(stage, address) / _UNIT_FILE).read_bytes())
        )
    except FileNotFoundError:
        return None


def save(root: Path, stage: str, key: str, fingerprint: str, address: str, output: Output) -> Unit:
    import polars as pl

    from storyriver.lake import parquet

    target = root / checkpoint_folder(stage, address)
    # Frames that are made as they are written may depend on those before them.
    are_made = all(isinstance(frames, pl.DataFrame) for frames in output.tables.values())
    with staged(root) as folder:

        def write(table: Table) -> tuple[str, int]:
            path = folder / f"{table.name}.parquet"
            return table.name, parquet.write(table, output.tables[table], path)

        with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
            rows = dict((pool.map if are_made else map)(write, output.tables))
        for name, content in output.exports.items():
            (folder / name).write_bytes(content)
        checksums = {file.name: checksum(file) for file in sorted(folder.iterdir())}
        unit = Unit(stage, key, fingerprint, address, rows, checksums, output.facts)
        (folder / _UNIT_FILE).write_text(json.dumps(vars(unit)), encoding="utf-8")
        for path in [*folder.iterdir(), folder]:
            flush(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            folder.rename(target)
        except OSError:
            # A worker that was thought dead may have finished the same job first.
            if not target.is_dir():
                raise
        flush(target.parent)
    return Unit(**json.loads((target / _UNIT_FILE).read_bytes()))


@contextmanager
def staged(root: Path) -> Iterator[Path]:
    """An empty folder on the lake's own file system, so that a rename from it is atomic."""
    folder = root / STAGING / uuid.uuid4().hex
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def flush(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
