"""rail_duckdb.py TICKETS STATIONS OUTPUT THREADS

The home is the city of the longest stays, rings are cut at home, a ring's shape is its number of legs, and a
year's chain is one of three types. That is less than fareflow does: no gaps, other evidence or rejects.
"""

import sys
from pathlib import Path

import duckdb

JOB = """
CREATE TABLE cities AS
SELECT city, (row_number() OVER (ORDER BY city))::SMALLINT AS code FROM (SELECT DISTINCT city FROM stations);

CREATE TABLE codes AS SELECT station, code FROM stations JOIN cities USING (city);

CREATE TABLE rides AS
WITH coded AS (
    SELECT passenger, departure, o.code AS origin, d.code AS destination,
           date_diff('minute', departure, arrival)::SMALLINT AS ride_minutes
    FROM SOURCE
    JOIN codes o ON o.station = from_station JOIN codes d ON d.station = to_station
), linked AS (
    SELECT *, lag(destination) OVER history AS came_to, lead(origin) OVER history AS goes_from,
           lead(departure) OVER history AS goes_at
    FROM coded
    WINDOW history AS (PARTITION BY passenger ORDER BY departure)
)
SELECT passenger, departure, origin, destination, came_to,
       (CASE WHEN goes_from IS NULL THEN 1440 * (366 - dayofyear(departure))
             WHEN goes_from = destination THEN date_diff('minute', departure, goes_at) - ride_minutes
        END)::INT AS stay_minutes
FROM linked;

CREATE TABLE residence AS
WITH stays AS (
    SELECT passenger, destination AS city, stay_minutes FROM rides WHERE stay_minutes IS NOT NULL
    UNION ALL
    SELECT passenger, origin, dayofyear(departure) * 1440 FROM rides WHERE came_to IS NULL
), totals AS (
    SELECT passenger, city, sum(stay_minutes)::INT AS stay_minutes FROM stays GROUP BY passenger, city
)
SELECT passenger, arg_max(city, stay_minutes) AS home FROM totals GROUP BY passenger;

CREATE TABLE ring_legs AS
SELECT passenger, departure, origin, destination,
       (sum((origin = home OR coalesce(came_to, home) = home)::INT)
           OVER (PARTITION BY passenger ORDER BY departure ROWS UNBOUNDED PRECEDING))::INT AS ring
FROM rides JOIN residence USING (passenger);

CREATE TABLE rings AS
SELECT *, least(legs, 5)::TINYINT AS corners
FROM (SELECT passenger, ring, min(departure) AS start, count(*)::INT AS legs
      FROM ring_legs GROUP BY passenger, ring);

CREATE VIEW chains AS
SELECT passenger, CASE WHEN 2 * simple > total THEN 1 WHEN 2 * longest > total THEN 2 ELSE 3 END AS type
FROM (SELECT passenger, sum(legs) AS total, sum(if(legs <= 2, legs, 0)) AS simple, max(legs) AS longest
      FROM rings GROUP BY passenger);

CREATE VIEW city_od AS
SELECT departure::DATE AS date, origin, destination, count(*) AS trips FROM rides GROUP BY ALL;
"""


def main(tickets: str, stations: str, output: str, threads: str) -> None:
    Path(output).mkdir()
    database = duckdb.connect(config={"threads": threads, "preserve_insertion_order": False})
    database.execute("SET VARIABLE tickets = ?", [tickets])
    database.execute("CREATE TABLE stations AS FROM read_csv(?)", [stations])
    # Named in the query itself: through a view of Python's, the job takes two fifths longer.
    csv = "read_csv(getvariable('tickets'), types = {passenger: VARCHAR})"
    parquet = "read_parquet(getvariable('tickets'))"
    database.execute(JOB.replace("SOURCE", parquet if tickets.endswith(".parquet") else csv))
    for table in ("cities", "residence", "ring_legs", "rings", "chains", "city_od"):
        database.execute(f"COPY {table} TO ?", [f"{output}/{table}.parquet"])


main(*sys.argv[1:])
