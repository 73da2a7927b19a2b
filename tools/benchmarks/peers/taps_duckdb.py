"""Pairs taps and counts OD and station flows in DuckDB, with no repair: taps_duckdb.py TAPS OUTPUT THREADS"""

import sys
from pathlib import Path

import duckdb

taps, output, threads = sys.argv[1:]
Path(output).mkdir(parents=True)
database = duckdb.connect(config={"threads": int(threads), "preserve_insertion_order": False})
database.execute(
    """CREATE TABLE trips AS
       SELECT card, time AS entry_time, station AS origin,
              lead(time) OVER history AS exit_time, lead(station) OVER history AS destination
       FROM read_csv(?, types = {card: VARCHAR})
       WINDOW history AS (PARTITION BY card ORDER BY time)
       QUALIFY action = 'entry' AND lead(action) OVER history = 'exit'
               AND exit_time - entry_time <= INTERVAL 3 HOUR""",
    [taps],
)
QUERIES = {
    "trips": "FROM trips",
    "od": """SELECT (entry_time - INTERVAL 3 HOUR)::DATE AS date, origin, destination, count(*) AS trips
             FROM trips GROUP BY ALL""",
    "station_flows": """SELECT origin, time_bucket(INTERVAL 15 MINUTE, entry_time) AS period,
                               count(*) AS entries
                        FROM trips GROUP BY ALL""",
}
for name, query in QUERIES.items():
    database.sql(query).write_parquet(f"{output}/{name}.parquet")
