// Maps without tiles or borders: points and lines on a plane, with a scale and buttons to zoom.
import { chartText, INK, tooltip } from "./charts.js";
import { element } from "./elements.js";
import { decimal, say } from "./words.js";

const KM_PER_DEGREE = 111.2;

function quantile(numbers, share) {
  return Float64Array.from(numbers).sort()[Math.round(share * (numbers.length - 1))];
}

export function hasPosition(row) {
  return row.lat !== null && row.lon !== null;
}

/** Returns a function from { lat, lon } to kilometres east and north of the middle of `places`. */
export function projection(places) {
  const [midLat, midLon] = ["lat", "lon"].map((key) =>
    quantile(
      places.map((place) => place[key]),
      0.5,
    ),
  );
  const east = KM_PER_DEGREE * Math.cos((midLat * Math.PI) / 180);
  return ({ lat, lon }) => [(((lon - midLon + 540) % 360) - 180) * east, (lat - midLat) * KM_PER_DEGREE];
}

/** The least and greatest, without strays such as a position of (0, 0). */
function extent(numbers) {
  const [low, high] = [quantile(numbers, 0.1), quantile(numbers, 0.9)];
  const near = numbers.filter(
    (number) => number >= low - 6 * (high - low) && number <= high + 6 * (high - low),
  );
  return [quantile(near, 0), quantile(near, 1)];
}

function scaleBar(kmPerPixel) {
  const power = 10 ** Math.floor(Math.log10(110 * kmPerPixel));
  const km = power * [5, 2, 1].find((step) => step * power <= 110 * kmPerPixel);
  return element("span", { style: `width: ${km / kmPerPixel}px` }, say("kilometres", { n: decimal(km, 3) }));
}

/** Until the reader zooms in, the wheel and a finger scroll the page and not the map. */
function zoomControls(chart, kmPerPixel) {
  const scale = element("div.scale");
  const windows = () => chart.getOption().dataZoom;
  const showScale = () => {
    const { start, end } = windows()[0];
    if (kmPerPixel) scale.replaceChildren(scaleBar((kmPerPixel * (end - start)) / 100));
  };
  const zoom = (factor) => () => {
    const dataZoom = windows().map(({ start, end }) => {
      const half = Math.min((end - start) / 2 / factor, 50);
      const middle = Math.min(Math.max((start + end) / 2, half), 100 - half);
      return { start: middle - half, end: middle + half, disabled: half === 50 };
    });
    chart.setOption({ dataZoom });
    showScale();
  };
  const button = (sign, key, onclick) =>
    element("button", { type: "button", "aria-label": say(key), onclick }, sign);
  chart.on("datazoom", showScale);
  if (kmPerPixel) scale.append(scaleBar(kmPerPixel));
  return [
    scale,
    element("div.zoom", {}, button("+", "zoom_in", zoom(2)), button("−", "zoom_out", zoom(0.5))),
  ];
}

/** A layer of dots. A dot is { at, size, colour, label, lines }, where `lines` fill its tooltip. */
export function dots(list, style = {}) {
  const data = list.map(({ at, size, colour, label, side = "right", lines }) => ({
    value: at,
    symbolSize: size,
    itemStyle: { color: colour },
    label: { show: Boolean(label), position: side, formatter: () => chartText(label) },
    lines,
  }));
  return {
    type: "scatter",
    data,
    z: 3,
    progressive: 0,
    silent: list.every((dot) => !dot.lines),
    itemStyle: { borderColor: "#fff", borderWidth: 1, opacity: 1, ...style },
    label: {
      color: INK,
      fontSize: 11,
      opacity: 1,
      distance: 3,
      width: 110,
      overflow: "truncate",
      textBorderColor: "#fff",
      textBorderWidth: 3,
    },
    labelLayout: { hideOverlap: true },
  };
}

/** A layer of lines. A stroke is { path, width, colour, opacity, lines }. With a `bend`, paths have two points. */
export function strokes(list, bend = 0) {
  const data = list.map(({ path, width, colour, opacity = 1, lines }) => ({
    coords: path,
    lineStyle: { width, color: colour, opacity },
    lines,
  }));
  return {
    type: "lines",
    coordinateSystem: "cartesian2d",
    polyline: bend === 0,
    data,
    z: 2,
    progressive: 0,
    silent: list.every((stroke) => !stroke.lines),
    lineStyle: { curveness: bend, cap: "round", join: "round" },
  };
}

/** A view, without its rows, of the layers around `points`. Unless `toScale`, the units are no kilometres. */
export function mapView(points, layers, width, { toScale = true, margin = width < 600 ? 20 : 36 } = {}) {
  const [xs, ys] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
  const [across, down] = [xs, ys].map(([low, high]) => Math.max(high - low, 1));
  const inner = width - 2 * margin;
  const height = Math.round(Math.min(Math.max((inner * down) / across + 60, 300), 640));
  const perPixel = Math.max(across / inner, down / (height - 60));
  const axis = ([low, high], pixels) => ({
    show: false,
    min: (low + high - perPixel * pixels) / 2,
    max: (low + high + perPixel * pixels) / 2,
  });
  // A label near the right edge would be cut off.
  for (const { value, label } of layers.flatMap((layer) => layer.data)) {
    if (label && value[0] > axis(xs, width).max - 110 * perPixel) label.position = "left";
  }
  const pan = { type: "inside", filterMode: "none", disabled: true };
  const option = {
    backgroundColor: "#f6f8fa",
    grid: { left: 0, right: 0, top: 0, bottom: 0, outerBoundsMode: "none" },
    tooltip: tooltip(({ data }) => data.lines ?? []),
    xAxis: axis(xs, width),
    yAxis: axis(ys, height),
    dataZoom: [
      { ...pan, xAxisIndex: 0 },
      { ...pan, yAxisIndex: 0 },
    ],
    series: layers,
  };
  return { option, height, overlay: (chart) => zoomControls(chart, toScale && perPixel) };
}
