"""How much slower a text-to-text run would be with polars or pyarrow in place of `decimals.py`.

Needs `pip install polars pyarrow`. All times are CPU seconds. A library's job is the whole
command, less our parsing and formatting, plus its own. The libraries are given blocks in memory,
and are not charged for importing, or for keys that hold spaces.
"""

import io
import os
import tempfile
import time

import numpy as np
import polars
import pyarrow
import pyarrow.csv
from common import command, print_markdown, space

import fitter
from fitter.formats.layout import HEAD_BYTES, detect_layout
from fitter.formats.text import read_text_rows, text_chunks
from fitter.parallel import blocks

BLOCK_BYTES = 2**24
BLOCK_ROWS = 2**13


def cpu_seconds(function, items):
    """The time for all items, after a call that pays for any first use."""
    function(items[0])
    start = time.process_time()
    for item in items:
        function(item)
    return time.process_time() - start


def whole_job(folder):
    """The better of two runs' time, and the fitted vectors."""
    line = ["run", "--vectors", space("de.vec"), "--rules", "paper/de.morph", "--preset", "paper"]
    times = []
    for _ in range(2):
        before = os.times()
        command("fitter", *line, cwd=folder)
        after = os.times()
        user = after.children_user - before.children_user
        times.append(user + after.children_system - before.children_system)
    return min(times), fitter.load_vectors(f"{folder}/de.fitted.vec")


def text_blocks():
    with space("de.vec").open("rb") as file:
        layout = detect_layout("de.vec", file.read(HEAD_BYTES))
        file.seek(layout.start)
        texts = []
        while text := file.read(BLOCK_BYTES) + file.readline():
            texts.append(text)
    return layout, texts


def read_ours(text):
    return list(read_text_rows("de.vec", iter([text]), LAYOUT, threads=1))


def write_ours(vectors):
    return list(text_chunks(vectors, b" ", threads=1))


def read_polars(text):
    schema = {"key": polars.String} | dict.fromkeys(COLUMNS, polars.Float32)
    table = polars.read_csv(text, has_header=False, separator=" ", quote_char=None, schema=schema)
    return table["key"].to_list(), table.drop("key").to_numpy(order="c")


def write_polars(vectors):
    # One long column is twice as fast as a table. The keys would still have to be put in.
    column = polars.Series(vectors.matrix.ravel()).to_frame()
    column.write_csv(io.BytesIO(), include_header=False, line_terminator=" ")


def read_pyarrow(text):
    table = pyarrow.csv.read_csv(
        pyarrow.BufferReader(text),
        pyarrow.csv.ReadOptions(
            column_names=["key", *COLUMNS], use_threads=False, block_size=2 * BLOCK_BYTES
        ),
        pyarrow.csv.ParseOptions(delimiter=" ", quote_char=False),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(COLUMNS, pyarrow.float32())),
    )
    return table["key"].to_pylist(), np.column_stack(table.columns[1:])


def write_pyarrow(vectors):
    column = pyarrow.table({"values": vectors.matrix.ravel()})
    pyarrow.csv.write_csv(column, pyarrow.BufferOutputStream())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        job, fitted = whole_job(folder)
    LAYOUT, texts = text_blocks()
    COLUMNS = [str(column) for column in range(LAYOUT.dimensions)]
    parts = [
        fitter.Vectors.from_arrays(fitted.words[rows], fitted.matrix[rows])
        for rows in blocks(len(fitted), BLOCK_ROWS)
    ]
    times = {
        "ours": (cpu_seconds(read_ours, texts), cpu_seconds(write_ours, parts)),
        "polars": (cpu_seconds(read_polars, texts), cpu_seconds(write_polars, parts)),
        "pyarrow": (cpu_seconds(read_pyarrow, texts), cpu_seconds(write_pyarrow, parts)),
    }
    rows = []
    for name, (reading, writing) in times.items():
        total = job - sum(times["ours"]) + reading + writing
        rows.append([name, *(f"{figure:.2f}" for figure in (reading, writing, total, total / job))])
    print_markdown(["", "parsing, s", "formatting, s", "whole job, s", "times ours"], rows)
