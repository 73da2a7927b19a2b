# A railway's year. Paths are relative to this file; docs/reference.md lists every key.
output: results-2019
calendar: CN
# Tickets of December and January close the rings that cross New Year, and are not reported.
period: {from: 2019-01-01, to: 2019-12-31}
# previous: results-2018

inputs:
  tickets:
    path: [data/2018-12*.csv.gz, data/2019-*.csv.gz, data/2020-01*.csv.gz]
    encoding: gb18030
    columns:
      passenger: 证件号
      departure: [乘车日期, 发车时间]
      from_station: 发站
      to_station: 到站
      ticket_type: 票种
      status: 状态
    values:
      ticket_type: {student: [学], child: [孩], adult: otherwise}
      status: {refunded: [退], valid: otherwise}
  rail_stations: data/stations.csv   # station, city, lat, lon
  passengers: data/passengers.csv    # passenger, native_city, birth_year
