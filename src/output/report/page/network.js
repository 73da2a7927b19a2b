// The metro's stations and track, as the maps draw them.

import { distinct, groupBy, placesOf, rowsOf } from "./data.js";
import { hasPosition, mapView, projection, strokes } from "./map.js";
import { schematic } from "./schematic.js";
import { say } from "./words.js";

const LEAST_PLACED_SHARE = 0.7;

const givenNames = new Map(rowsOf("station_positions").map((row) => [row.station, row.name]));
let networkLayout;

export function stationName(station) {
  // A bare number would read as a count.
  return givenNames.get(station) || (/^\d+$/.test(station) ? say("numbered_station", { station }) : station);
}

/** The same for both directions and all lines between two stations. */
export function trackOf({ from_station, to_station }) {
  return JSON.stringify([from_station, to_station].sort());
}

/** Puts each station without a position amid its neighbours. */
function placeBetween(points, neighbours) {
  const loose = [...neighbours.keys()].filter((station) => !points.has(station));
  for (let round = 0; round < 30; ++round) {
    for (const station of loose) {
      const near = neighbours
        .get(station)
        .map((other) => points.get(other))
        .filter(Boolean);
      const mean = (axis) => near.reduce((sum, point) => sum + point[axis], 0) / near.length;
      if (near.length > 0) points.set(station, [mean(0), mean(1)]);
    }
  }
}

function layOut() {
  const tracks = [...groupBy(rowsOf("sections"), trackOf).values()].map(([s]) => [
    s.from_station,
    s.to_station,
  ]);
  const ends = groupBy([...tracks, ...tracks.map(([from, to]) => [to, from])], 0);
  const neighbours = new Map([...ends].map(([station, pairs]) => [station, distinct(pairs, 1)]));
  const stations = [...neighbours.keys()];
  const placed = rowsOf("station_positions").filter(hasPosition);
  const toScale =
    placed.filter((row) => neighbours.has(row.station)).length >= LEAST_PLACED_SHARE * stations.length;
  const points = new Map();
  if (toScale && placed.length > 0) {
    const project = projection(placed);
    for (const row of placed) points.set(row.station, project(row));
    placeBetween(points, neighbours);
  } else {
    const numbers = placesOf(stations);
    const laidOut = schematic(
      stations.map((station) => neighbours.get(station).map((other) => numbers.get(other))),
    );
    for (const [station, number] of numbers) points.set(station, laidOut[number]);
  }
  return {
    points,
    toScale,
    tracks: tracks.filter((track) => track.every((end) => points.has(end))),
  };
}

/** Its `points` by station, its `tracks`, and whether it is `toScale`. A schematic takes a moment to lay out. */
export function network() {
  networkLayout ??= layOut();
  return networkLayout;
}

/** The points of those of the stations that have one. */
export function pathOf(stations) {
  return stations.map((station) => network().points.get(station)).filter(Boolean);
}

/** A view of the layers on top of the track, around `focus` or else the whole network. */
export function networkView(layers, width, focus = [...network().points.values()]) {
  const { tracks, toScale } = network();
  const track = strokes(tracks.map((ends) => ({ path: pathOf(ends), width: 2, colour: "#c3ccd6" })));
  return { ...mapView(focus, [track, ...layers], width, { toScale }), note: toScale ? "" : say("schematic") };
}
