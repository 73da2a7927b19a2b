# A metro's gate taps. Paths are relative to this file; docs/reference.md lists every key.
output: results
calendar: CN
service_day_start: "03:00"

inputs:
  taps:
    path: data/taps-*.txt
    header: false
    columns: {card: 1, time: 2, action: 3, line: 4, station: 5, device: 6}
    values:
      action: {entry: ["21"], exit: ["22"], board: ["31"], ignore: otherwise}
    # In a bus's row, the fifth column holds the route.
    when:
      board: {line: 5, station: null}
  network:
    path: data/network.csv   # line, sequence, station, run_seconds, lat, lon
    coordinates: gcj02
  aliases: data/aliases.csv  # name, station
