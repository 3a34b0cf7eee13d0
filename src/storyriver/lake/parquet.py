"""Parquet files that match their table's declaration."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path

import polars as pl

from storyriver.tables.declaration import Table

_TYPES: dict[str, pl.DataType] = {
    "BOOLEAN": pl.Boolean(),
    "UTINYINT": pl.UInt8(),
    "USMALLINT": pl.UInt16(),
    "UINTEGER": pl.UInt32(),
    "UBIGINT": pl.UInt64(),
    "INTEGER": pl.Int32(),
    "BIGINT": pl.Int64(),
    "FLOAT": pl.Float32(),
    "DOUBLE": pl.Float64(),
    "DATE": pl.Date(),
    "VARCHAR": pl.String(),
}
_ROW_GROUP_BYTES = 16 << 20


def schema(table: Table) -> pl.Schema:
    return pl.Schema({column.name: _dtype(column.type) for column in table.columns})


def scan(table: Table, files: Sequence[Path]) -> pl.LazyFrame:
    if not files:
        return pl.LazyFrame(schema=schema(table))
    return pl.scan_parquet(list(files), glob=False, hive_partitioning=False)


def write(table: Table, frames: pl.DataFrame | Iterable[pl.DataFrame], path: Path) -> int:
    """Write a frame, or frames whose keys follow on; return the rows. No rows leave no file."""
    if not isinstance(frames, pl.DataFrame):
        return _stream(table, frames, path)
    if frames.height:
        checked, encoded = _checked(table, frames), BytesIO()
        checked.write_parquet(encoded, compression_level=1, row_group_size=_group_rows(checked))
        # Python does the writing, so that a full disk is an OSError, and is retried.
        path.write_bytes(encoded.getbuffer())
    return frames.height


def _stream(table: Table, frames: Iterable[pl.DataFrame], path: Path) -> int:
    """Arrow writes a frame at a time, but on one core."""
    import pyarrow.parquet as pq

    arrow_schema = pl.DataFrame(schema=schema(table)).to_arrow().schema
    rows = 0
    with pq.ParquetWriter(path, arrow_schema, compression="zstd") as writer:
        for frame in frames:
            if frame.height:
                checked = _checked(table, frame)
                writer.write_table(checked.to_arrow(), row_group_size=_group_rows(checked))
                rows += frame.height
    if not rows:
        path.unlink()
    return rows


def _group_rows(frame: pl.DataFrame) -> int:
    return 1 + frame.height // (1 + int(frame.estimated_size()) // _ROW_GROUP_BYTES)


def _dtype(name: str) -> pl.DataType:
    return pl.List(_dtype(name[:-2])) if name.endswith("[]") else _TYPES[name]


def _checked(table: Table, frame: pl.DataFrame) -> pl.DataFrame:
    frame = frame.select(table.names).cast(schema(table))
    for column in table.columns:
        if not column.nullable and frame[column.name].has_nulls():
            raise ValueError(f"{table.name}.{column.name} holds nulls")
    if not table.key:
        return frame
    if not _strictly_ascending(frame, table.key):
        frame = frame.sort(table.key)
        if not _strictly_ascending(frame, table.key):
            raise ValueError(f"{table.name} repeats its key {table.key}")
    return frame


def _strictly_ascending(frame: pl.DataFrame, key: Sequence[str]) -> bool:
    rises = pl.lit(False)
    for column in map(pl.col, reversed(key)):
        rises = (column > column.shift()) | ((column == column.shift()) & rises)
    return bool(frame.select(rises.slice(1).all()).item())
