// The one mechanism of motion: rows with the same key travel, and the others fade in or out.
const NUMBERS = ["x", "y", "x2", "y2", "size", "opacity"];
const COLORS = ["color", "edge"];
const mix = (from, to, share) => from + (to - from) * share;
const pictureOf = (row) => row.image?.src ?? row.image ?? row.path;
const ease = (time) => time * time * (3 - 2 * time);

// A row off the stage: unseen, and where its `from_` or `to_` columns put it.
function offStage(row, prefix) {
  const hidden = { ...row, opacity: 0 };
  for (const name of NUMBERS) hidden[name] = row[prefix + name] ?? hidden[name];
  return hidden;
}

// Pairs of a row before and after. Going back swaps the two, so Back is the same motion reversed.
function pairs(earlier, later, joined) {
  const before = new Map(earlier.map((row) => [row.key, row]));
  const kept = new Set(later.map((row) => row.key));
  const ends = new Map(); // A line grows from the last vertex that its series already had.
  const arriving = later.flatMap((row) => {
    const old = before.get(row.key);
    if (joined && old) ends.set(row.series, old);
    if (!old) return [[ends.get(row.series) ?? offStage(row, "from_"), row]];
    if (pictureOf(old) === pictureOf(row)) return [[old, row]];
    // A tile travels as it changes. Any other picture belongs to its own place.
    const [gone, coming] = row.pixels ? [{ ...row, image: old.image, label: old.label }, { ...old, image: row.image, label: row.label }] : [old, row];
    return [[old, { ...gone, opacity: 0 }, true], [{ ...coming, opacity: 0 }, row]];
  });
  const leaving = earlier.filter((row) => !kept.has(row.key) && !ends.has(row.series));
  return [...leaving.map((row) => [row, offStage(row, "to_")]), ...arriving];
}

class Tween {
  constructor(from, to, joined, backward) {
    this.backward = backward;
    this.pairs = backward ? pairs(to, from, joined) : pairs(from, to, joined);
    this.rows = this.pairs.map(([earlier, later]) => (backward && !joined ? earlier : later));
    const differ = (name) => this.pairs.some(([earlier, later]) => earlier[name] !== later[name]);
    [this.numbers, this.colors] = [NUMBERS.filter(differ), COLORS.filter(differ)];
  }

  // `travel` is the share of the way that places have gone, which follows the camera when it zooms.
  pose(copies, share, travel) {
    if (this.backward) [share, travel] = [1 - share, 1 - travel];
    const blends = new Map();
    this.pairs.forEach(([earlier, later, covered], index) => {
      const row = copies[index];
      for (const name of this.numbers) {
        // A picture that is being covered fades late, or the paper would show through both.
        const part = name !== "opacity" ? travel : covered ? share ** 3 : share;
        if (earlier[name] != null && later[name] != null) row[name] = mix(earlier[name], later[name], part);
      }
      for (const name of this.colors) {
        if (earlier[name] === later[name]) continue;
        const ends = [earlier[name] || "transparent", later[name] || "transparent"];
        const both = ends[0] + ends[1];
        if (!blends.has(both)) blends.set(both, vega.interpolateColors(ends)(share));
        row[name] = blends.get(both);
      }
    });
  }
}

// A zoom looks even when the span changes by equal factors, not by equal amounts.
function zoomed([from], [to], share) {
  const factor = Math.abs((to[1] - to[0]) / (from[1] - from[0]));
  return Math.abs(factor - 1) > 1e-3 && factor > 0 ? (factor ** share - 1) / (factor - 1) : share;
}
