// Lays out a network that has no positions, so that distances on the page follow those along the lines.

const STRESS_ROUNDS = 40;
const MOST_STRESS_STEPS = 2e7;

/** Sections between every two nodes. Parts that no line joins lie a little past the longest way. */
function hopCounts(neighbours) {
  let longest = 1;
  const all = neighbours.map((_, source) => {
    const hops = new Int16Array(neighbours.length).fill(-1);
    hops[source] = 0;
    const queue = [source];
    for (const node of queue) {
      for (const next of neighbours[node]) {
        if (hops[next] >= 0) continue;
        hops[next] = hops[node] + 1;
        queue.push(next);
      }
    }
    longest = Math.max(longest, hops[queue.at(-1)]);
    return hops;
  });
  return all.map((hops) => hops.map((number) => (number < 0 ? longest / 2 + 2 : number)));
}

/** Classical scaling: the two main axes of the squared distances, by power iteration. */
function mainAxes(hops) {
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const axes = [];
  for (const seed of [1, 2]) {
    let axis = hops.map((_, i) => Math.sin(seed * (i + 1) ** 2));
    let length = 0;
    for (let round = 0; round < 15; ++round) {
      const before = axis;
      axis = hops.map((row) => {
        let sum = 0;
        for (let j = 0; j < row.length; ++j) sum -= 0.5 * row[j] * row[j] * before[j];
        return sum;
      });
      for (const other of [hops.map(() => 1), ...axes]) {
        const along = dot(axis, other) / (dot(other, other) || 1);
        axis = axis.map((value, i) => value - along * other[i]);
      }
      length = Math.sqrt(dot(axis, axis)) || 1;
      axis = axis.map((value) => value / length);
    }
    // The ripple parts nodes that would lie on one spot, such as the ends of two like branches.
    axes.push(axis.map((value, i) => value * Math.sqrt(length) + 0.01 * Math.sin(seed * i)));
  }
  return axes;
}

/** `neighbours` lists each node's by number. Returns a point for each node, by stress majorisation. */
export function schematic(neighbours) {
  const hops = hopCounts(neighbours);
  const [xs, ys] = mainAxes(hops);
  const rounds = Math.min(STRESS_ROUNDS, MOST_STRESS_STEPS / hops.length ** 2);
  for (let round = 0; round < rounds; ++round) {
    hops.forEach((row, i) => {
      let x = 0;
      let y = 0;
      let weights = 0;
      for (let j = 0; j < row.length; ++j) {
        if (j === i) continue;
        const dx = xs[i] - xs[j];
        const dy = ys[i] - ys[j];
        const stretch = row[j] / (Math.sqrt(dx * dx + dy * dy) || 1);
        const weight = 1 / (row[j] * row[j]);
        x += weight * (xs[j] + stretch * dx);
        y += weight * (ys[j] + stretch * dy);
        weights += weight;
      }
      if (weights > 0) [xs[i], ys[i]] = [x / weights, y / weights];
    });
  }
  return xs.map((x, i) => [x, ys[i]]);
}
