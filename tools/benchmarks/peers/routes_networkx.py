"""Route sets by Yen's k shortest paths in NetworkX, for a network without branches."""

from itertools import groupby, permutations
from statistics import median

import networkx as nx
import polars as pl


def graph_of(sections: pl.DataFrame, transfers: pl.DataFrame, change_seconds: float) -> nx.DiGraph:
    """A node for each line at each station, and one for each station's entry and exit."""
    graph = nx.DiGraph()
    waits: dict[str, dict[str, float]] = {}
    for row in sections.iter_rows(named=True):
        line, station = row["line"], row["from_station"]
        graph.add_edge((station, line), (row["to_station"], line), weight=row["run_seconds"])
        waits.setdefault(station, {})[line] = row["headway_seconds"] / 2
    walks = {
        (s, a, b): walk
        for s, a, b, walk in transfers.select("station", "from_line", "to_line", "walk_seconds").iter_rows()
    }
    usual_walk = median(walks.values())
    for station, lines in waits.items():
        for line, wait in lines.items():
            graph.add_edge((station, "entry"), (station, line), weight=wait)
            graph.add_edge((station, line), (station, "exit"), weight=0)
        for a, b in permutations(lines, 2):
            walk = walks.get((station, a, b), walks.get((station, b, a), usual_walk))
            graph.add_edge((station, a), (station, b), weight=change_seconds + walk + lines[b])
    return graph


def route_costs(
    graph: nx.DiGraph, origin: str, destination: str, count: int, extra_seconds: float
) -> list[float]:
    """Of the cheapest distinct sequences of stations that pass none twice."""
    costs: dict[tuple[str, ...], float] = {}
    for path in nx.shortest_simple_paths(graph, (origin, "entry"), (destination, "exit"), "weight"):
        cost = nx.path_weight(graph, path, "weight")
        if costs and cost > min(costs.values()) + extra_seconds:
            break
        stations = tuple(station for station, _ in groupby(station for station, _ in path))
        if len(set(stations)) == len(stations):
            costs.setdefault(stations, cost)
        if len(costs) == count:
            break
    return list(costs.values())
