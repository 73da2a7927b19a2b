# A week of bus taps, to custom routes. Paths are relative to this file; docs/reference.md lists every key.
output: results
calendar: CN

inputs:
  taps:
    path: data/taps-*.csv   # card, time, line, and any of station, stop_id, lat and lon, or vehicle
    constants: {action: board}
  bus_stops:                # or gtfs: data/feed.zip
    path: data/bus_stops.csv  # line, direction, sequence, station, lat, lon
    coordinates: gcj02
  vehicle_stops: data/arrivals-*.csv  # vehicle, time, station: for taps that name only their vehicle
  roads: data/city.osm.pbf            # without it, routes follow the existing lines

bus_routes:
  count: 100
  seats: 45
  walk_metres: 500
