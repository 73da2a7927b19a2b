"""Custom routes on the real roads and stops of the folder porto-alegre, for generated riders.

It draws them to build/porto-alegre.png.
"""

import subprocess
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import polars as pl
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure as Drawing
from numpy.typing import NDArray
from scipy.spatial import KDTree

from checks.frame import Figure, Run, exactly

Floats = NDArray[np.float64]
RIDERS = 20_000
PICTURE = Path(__file__).resolve().parents[2] / "build" / "porto-alegre.png"


def flat(table: pl.DataFrame) -> Floats:
    """Metres east and north of the city's middle."""
    return np.asarray((table.select("lon", "lat").to_numpy() - (-51.2, -30.05)) * (96_250, 111_195))


def write_taps(stops: pl.DataFrame, cells: pl.DataFrame, path: Path) -> None:
    """Homes by population and workplaces by jobs. Those ride for whom one line runs there and one back."""
    random = np.random.default_rng(1)
    rows = stops.select("line", "direction", "sequence", "stop_id").rows()
    tree = KDTree(flat(stops))

    def doors(column: str) -> Floats:
        weights = cells[column].fill_null(0).to_numpy()
        drawn = random.choice(len(cells), RIDERS, p=weights / weights.sum())
        return np.asarray(flat(cells)[drawn] + random.normal(0, 100, (RIDERS, 2)))

    def near(door: Floats) -> list[int]:
        distances, found = tree.query(door, 150, distance_upper_bound=450)
        return [int(stop) for stop in found[np.isfinite(distances)]]

    def boarding(starts: list[int], ends: list[int]) -> int | None:
        reached = {rows[stop][:2]: rows[stop][2] for stop in reversed(ends)}
        return next((stop for stop in starts if reached.get(rows[stop][:2], 0) > rows[stop][2]), None)

    taps = []
    for card, (home, work) in enumerate(zip(doors("population"), doors("jobs"), strict=True)):
        out, back = boarding(near(home), near(work)), boarding(near(work), near(home))
        if out is None or back is None or np.hypot(*(home - work)) < 2000:
            continue
        start = datetime(2019, 5, 6) + timedelta(hours=random.normal(7.5, 0.5))
        for day in range(5):
            for stop, hours in (out, 0), (back, 10):
                time = start + timedelta(days=day, hours=hours + random.normal(0, 0.1))
                taps.append((card, f"{time:%F %T}", "board", *rows[stop][:2], rows[stop][3]))
    columns = ["card", "time", "action", "line", "direction", "stop_id"]
    pl.DataFrame(taps, columns, orient="row").write_csv(path)


def allowed_pieces(extract: Path) -> Floats:
    """Each piece of any highway, in each direction in which it may be driven, read apart from fareflow."""
    command = ["osmium", "cat", "--input-format=pbf", "--output-format=osm", "-"]
    root = ElementTree.fromstring(
        subprocess.run(command, input=extract.read_bytes(), capture_output=True, check=True).stdout
    )
    nodes = {
        node.get("id"): (float(node.attrib["lon"]), float(node.attrib["lat"])) for node in root.iter("node")
    }
    ends: list[tuple[float, float]] = []
    for way in root.iter("way"):
        tags = {tag.get("k"): tag.get("v") for tag in way.iter("tag")}
        if tags.get("highway") in (None, "footway", "path", "steps", "cycleway", "pedestrian"):
            continue
        oneway = tags.get("oneway", "yes" if tags.get("junction") == "roundabout" else "no")
        for a, b in pairwise(nodes.get(node.get("ref")) for node in way.iter("nd")):
            if a and b:
                ends += [] if oneway == "-1" else [a, b]
                ends += [] if oneway == "yes" else [b, a]
    return flat(pl.DataFrame(ends, ["lon", "lat"], orient="row")).reshape(-1, 2, 2)


def strays(steps: Floats, pieces: Floats) -> int:
    """Steps that lie on no piece within a metre, in its direction."""
    ahead = pieces[:, 1] - pieces[:, 0]
    lengths = np.maximum(np.hypot(*ahead.T), 1e-6)
    tree = KDTree(pieces.mean(axis=1))
    count = 0
    for start, end in np.unique(steps, axis=0):
        near = tree.query_ball_point(start, lengths.max() / 2 + 1)
        unit = ahead[near] / lengths[near, None]
        fits = unit @ (end - start) > 0
        for point in start, end:
            offset = point - pieces[near, 0]
            along = np.clip((offset * unit).sum(axis=1), 0, lengths[near])
            fits &= np.hypot(*(offset - unit * along[:, None]).T) < 1
        count += not fits.any()
    return count


def draw(pieces: Floats, shapes: pl.DataFrame, stops: pl.DataFrame) -> None:
    """The whole city, and its centre with the direction of travel."""
    drawing = Drawing(figsize=(20, 10), layout="tight")
    city, centre = drawing.subplots(1, 2)
    for axes in city, centre:
        axes.add_collection(LineCollection(list(pieces), colors="0.8", linewidths=0.5))
        for route in range(1, 11):
            course = flat(shapes.filter(route=route, service="morning"))
            (line,) = axes.plot(*course.T, linewidth=2, alpha=0.7)
            for column, marker in ("boardings", "o"), ("alightings", "s"):
                halts = flat(stops.filter(pl.col(column) > 0, route=route))
                axes.scatter(*halts.T, marker=marker, color=line.get_color(), edgecolors="black", zorder=3)
            if axes is centre:
                steps = np.diff(course, axis=0)
                long = np.hypot(*steps.T) > 60
                arrows = steps[long] / np.hypot(*steps[long].T)[:, None]
                axes.quiver(*course[:-1][long].T, *arrows.T, color=line.get_color(), width=0.003, scale=50)
        axes.set_aspect("equal")
    x, y = np.median(flat(stops.filter(pl.col("alightings") > 0, pl.col("route") <= 10)), axis=0)
    centre.set(
        xlim=(x - 1500, x + 1500), ylim=(y - 1500, y + 1500), title="Roads © OpenStreetMap contributors"
    )
    city.set(title="The first ten morning routes, in metres. Circles pick up, squares drop off")
    PICTURE.parent.mkdir(exist_ok=True)
    drawing.savefig(PICTURE, dpi=90)


def figures(data: Path, scratch: Path) -> Iterator[Figure]:
    folder = data / "porto-alegre"
    feed = {"gtfs": folder / "poa_eptc.zip"}
    stops = pl.read_csv(
        Run(scratch, {"inputs": feed}).export("stop_groups"),
        schema_overrides=dict.fromkeys(["line", "direction", "stop_id"], pl.String),
    )
    write_taps(stops, pl.read_csv(folder / "poa_hexgrid.csv", null_values="NA"), scratch / "taps.csv")
    inputs = feed | {"roads": folder / "poa_osm.pbf", "taps": scratch / "taps.csv"}
    run = Run(scratch, {"inputs": inputs}, "bus_routes.count=30", only="bus_routes")

    shapes = run.table("bus_route_shapes")
    courses = [flat(course) for course in shapes.partition_by("route", "service")]
    steps = np.concatenate([np.stack([course[:-1], course[1:]], axis=1) for course in courses])
    pieces = allowed_pieces(folder / "poa_osm.pbf")
    yield exactly("Porto Alegre: courses, morning and evening", len(courses), 60)
    yield exactly(
        f"Porto Alegre: of {len(steps)} steps, off a road or against its way", strays(steps, pieces), 0
    )
    yield Figure("Porto Alegre: the same if they were driven backwards", strays(steps[:, ::-1], pieces), 1000)
    yield Figure("Porto Alegre: generated commuters found", len(run.table("commuters")))
    yield Figure("Porto Alegre: served by 30 routes", len(run.table("bus_route_riders")))
    for table in "road_links", "streets", "stops_off_road":
        yield Figure(f"Porto Alegre: rows of {table}", len(run.table(table)))
    draw(pieces, shapes, run.table("bus_routes"))
