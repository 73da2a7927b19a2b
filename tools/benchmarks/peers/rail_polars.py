"""rail_polars.py TICKETS STATIONS OUTPUT THREADS

The job of rail_duckdb.py. Windows over millions of small groups are slow in Polars, so this sorts once and
compares neighbouring rows.
"""

import os
import sys
from pathlib import Path

os.environ["POLARS_MAX_THREADS"] = sys.argv[4]  # read once, on import

import polars as pl  # noqa: E402

MINUTES_A_DAY = 1440


def read_rides(tickets: str, codes: pl.LazyFrame) -> pl.DataFrame:
    """Each passenger's tickets together and in order, with `person` counting the passengers from 0."""
    times = {"departure": pl.Datetime("ms"), "arrival": pl.Datetime("ms")}
    rides = pl.scan_csv(tickets, schema_overrides={"passenger": pl.String, **times})
    for end, station in (("origin", "from_station"), ("destination", "to_station")):
        rides = rides.join(
            codes.select(pl.col("station").alias(station), pl.col("code").alias(end)), on=station
        )
    rides = rides.select(
        "passenger",
        "departure",
        "origin",
        "destination",
        ride_minutes=(pl.col("arrival") - pl.col("departure")).dt.total_minutes().cast(pl.Int32),
        person=pl.col("passenger").hash(),
    )
    return (
        rides.collect(engine="streaming")
        .sort("person", "departure")
        .with_columns(pl.col("person").rle_id().set_sorted())
        .with_columns(opens=pl.col("person").diff().fill_null(1) != 0)
    )


def find_homes(rides: pl.DataFrame) -> pl.Series:
    """By person: the city with the most minutes between connected tickets and at the year's two ends."""
    closes = pl.col("opens").shift(-1, fill_value=True)
    since_new_year = pl.col("departure").dt.ordinal_day().cast(pl.Int32) * MINUTES_A_DAY
    until_next = (pl.col("departure").shift(-1) - pl.col("departure")).dt.total_minutes().cast(pl.Int32)
    minutes = pl.when(closes).then(366 * MINUTES_A_DAY - since_new_year).otherwise(until_next)
    after_arrivals = (
        rides.lazy()
        .with_columns(minutes=minutes - pl.col("ride_minutes"))
        .filter(closes | (pl.col("origin").shift(-1) == pl.col("destination")))
        .select("person", city="destination", minutes="minutes")
    )
    before_first = rides.lazy().filter("opens").select("person", city="origin", minutes=since_new_year)
    # One integer for two: it makes both the grouping key and the arg-max cheap.
    totals = (
        pl.concat([after_arrivals, before_first])
        .group_by(stay=pl.col("person").cast(pl.Int64) * 65536 + pl.col("city"))
        .agg(pl.col("minutes").sum())
    )
    best = totals.group_by(person=pl.col("stay") // 65536).agg(
        home=(pl.col("minutes").cast(pl.Int64) * 65536 + pl.col("stay") % 65536).max()
    )
    return (best.sort("person").collect()["home"] % 65536).cast(pl.Int16)


def main(tickets: str, stations_file: str, output: str) -> None:
    Path(output).mkdir()

    def save(name: str, table: pl.DataFrame) -> None:
        table.write_parquet(f"{output}/{name}.parquet", compression="snappy")

    stations = pl.read_csv(stations_file).with_columns(code=pl.col("city").rank("dense").cast(pl.Int16))
    save("cities", stations.select("city", "code").unique())
    rides = read_rides(tickets, stations.lazy())
    save("city_od", rides.group_by("origin", "destination", date=pl.col("departure").dt.date()).len("trips"))

    homes = find_homes(rides)
    save("residence", rides.select(pl.col("passenger").filter("opens"), home=homes))

    home = pl.lit(homes.gather(rides["person"]))
    leaves_home = pl.col("opens") | (pl.col("origin") == home) | (pl.col("destination").shift() == home)
    rides = rides.with_columns(ring=leaves_home.cum_sum().set_sorted())
    save("ring_legs", rides.select("passenger", "ring", "departure", "origin", "destination"))
    rings = rides.group_by("ring").agg(pl.first("person"), start=pl.first("departure"), legs=pl.len())
    legs = pl.col("legs")
    save("rings", rings.with_columns(corners=legs.clip(upper_bound=5)))

    years = (
        rings.with_columns(simple=pl.when(legs <= 2).then(legs).otherwise(0))
        .group_by("person")
        .agg(pl.sum("simple"), longest=legs.max(), half=legs.sum())
        .with_columns(pl.col("half") / 2)
    )
    chain = (
        pl.when(pl.col("simple") > pl.col("half")).then(1).when(pl.col("longest") > pl.col("half")).then(2)
    )
    save("chains", years.select("person", type=chain.otherwise(3)))


main(*sys.argv[1:4])
