"""Chains each boarding to the card's next in DuckDB, and nothing else: bus_duckdb.py DATA OUTPUT THREADS

A ride ends at the stop down its line that is nearest to the next boarding, within 1 km. The day's last
returns to its first. The nearest stop is worked out once for each pair of stops that occurs.
"""

import sys
from pathlib import Path

import duckdb

data, output, threads = sys.argv[1:]
Path(output).mkdir(parents=True)
database = duckdb.connect(
    config={"threads": int(threads), "preserve_insertion_order": False, "temp_directory": f"{output}/spill"}
)
database.execute(
    """CREATE TABLE stops AS
       SELECT (row_number() OVER (ORDER BY line, direction, sequence))::INT AS stop,
              (dense_rank() OVER (ORDER BY line, direction))::INT AS run, line, direction, station,
              111195 * lat AS y, 111195 * lon * cos(radians(avg(lat) OVER ())) AS x
       FROM read_csv(?)""",
    [f"{data}/bus_stops.csv"],
)
database.execute(
    """CREATE TABLE rides AS
       SELECT card, time, stop,
              coalesce(lead(stop) OVER day, nullif(first_value(stop) OVER day, stop)) AS target
       FROM read_csv(?, types = {card: VARCHAR})
            JOIN (SELECT line, direction, station, min(stop) AS stop FROM stops GROUP BY ALL)
            USING (line, direction, station)
       WINDOW day AS (PARTITION BY card, (time - INTERVAL 3 HOUR)::DATE ORDER BY time)""",
    [f"{data}/taps.csv"],
)
database.sql(
    """WITH exits AS (
         SELECT pair.stop, target,
                arg_min(later.station, (later.x - t.x) ** 2 + (later.y - t.y) ** 2) AS exit_station
         FROM (SELECT DISTINCT stop, target FROM rides) pair
              JOIN stops own ON own.stop = pair.stop JOIN stops t ON t.stop = target
              JOIN stops later ON later.run = own.run AND later.stop > own.stop
         WHERE (later.x - t.x) ** 2 + (later.y - t.y) ** 2 <= 1000 ** 2 GROUP BY ALL)
       SELECT card, time AS entry_time, stop, exit_station FROM rides LEFT JOIN exits USING (stop, target)"""
).write_parquet(f"{output}/trips.parquet")
