"""Writes a table in one format with the fastest tool at hand: exports_peers.py FORMAT DATABASE OUTPUT THREADS

The table is `exported`, in DuckDB's own storage.
"""

import sys
from pathlib import Path

import duckdb

kind, stored, output, threads = sys.argv[1:]
Path(output).mkdir(parents=True)
target = f"{output}/peer.{kind}"
database = duckdb.connect(stored, read_only=True, config={"threads": int(threads)})

if kind in ("csv", "parquet"):
    database.execute(f"COPY exported TO ? (FORMAT {kind})", [target])
elif kind == "xlsx":
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    rows = database.execute("FROM exported")
    sheet.append([column[0] for column in rows.description])
    while some := rows.fetchmany(10_000):
        for row in some:
            sheet.append(row)
    book.save(target)
elif kind == "omx":
    import h5py
    import numpy as np

    sums = database.execute(
        """WITH pairs AS (SELECT origin, destination, sum(trips)::DOUBLE AS trips FROM exported GROUP BY ALL),
                zones AS (SELECT name, row_number() OVER (ORDER BY name) - 1 AS zone
                          FROM (SELECT origin AS name FROM pairs UNION SELECT destination FROM pairs))
           SELECT a.zone AS origin, b.zone AS destination, trips
           FROM pairs JOIN zones a ON a.name = origin JOIN zones b ON b.name = destination"""
    ).fetchnumpy()
    matrix = np.zeros([1 + max(sums["origin"].max(), sums["destination"].max())] * 2)
    matrix[sums["origin"], sums["destination"]] = sums["trips"]
    with h5py.File(target, "w") as file:
        file.create_dataset("data/trips", data=matrix, compression="gzip", compression_opts=1, shuffle=True)
elif kind == "geojson":
    database.execute(
        """COPY (SELECT 'Feature' AS type,
                        {type: 'LineString', coordinates: [[a.lon, a.lat], [b.lon, b.lat]]} AS geometry,
                        exported AS properties
                 FROM exported JOIN positions a ON a.city = origin JOIN positions b ON b.city = destination)
           TO ? (FORMAT json, ARRAY true)""",
        [target],
    )
