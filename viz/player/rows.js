// Columns from Python become rows, with the colours and pictures of the theme in use.
const NOTHING = {};

class Theme {
  loaded = new WeakMap();
  tiles = new Map();

  constructor(ink, paper, colors) {
    Object.assign(this, { ink, paper, colors });
    const [red, green, blue] = channels(paper);
    this.named = { ink, paper, ...(red + green + blue < 384 ? colors.dark : {}) };
  }

  color(name) {
    return this.named[name] ?? name;
  }

  rows(columns, layer) {
    if (!this.loaded.has(columns)) this.loaded.set(columns, new WeakMap());
    const byLayer = this.loaded.get(columns);
    if (!byLayer.has(layer)) byLayer.set(layer, this.load(columns, layer));
    return byLayer.get(layer);
  }

  async load(columns, layer) {
    const lists = Object.keys(columns).filter((name) => Array.isArray(columns[name]));
    const length = columns[lists[0]]?.length ?? Math.sign(Object.keys(columns).length);
    const ramp = columns.value !== undefined && vega.interpolateColors(layer.ramp.map((stop) => this.color(stop)));
    const { groups, ungrouped } = this.colors;
    const places = new Map();
    const rows = [];
    for (let index = 0; index < length; index++) {
      const row = { ...layer.usual, key: index, ...columns };
      for (const name of lists) row[name] = columns[name][index];
      if (layer.joined && columns.key === undefined) { // A vertex is known by its place in its series.
        places.set(row.series, (places.get(row.series) ?? 0) + 1);
        row.key = `${row.series} ${places.get(row.series)}`;
      }
      if (!columns.color || !row.color) {
        row.color = ramp && row.value !== null ? ramp(Math.round(32 * Math.max(0, Math.min(1, row.value))) / 32)
          : row.group < 0 ? ungrouped : groups[row.group % groups.length] ?? layer.usual.color;
      }
      row.color = this.color(row.color);
      row.edge &&= this.color(row.edge);
      if (row.pixels) row.image = this.tile(row);
      else if (row.image) row.image = await loadImage(row.image); // Vega would draw first, and flash blank.
      if (layer.joined || (row.x !== null && row.y !== null)) rows.push(row);
    }
    return Object.assign(rows, { keyed: columns.key !== undefined });
  }

  tile({ pixels, across, color }) {
    const name = `${color}${across}${pixels}`;
    if (this.tiles.has(name)) return this.tiles.get(name);
    const [low, high] = [this.color(this.colors.blank), color].map(channels);
    const bitmap = new ImageData(across, Math.ceil(pixels.length / across));
    for (let at = 0; at < pixels.length; at++) {
      const share = (pixels.charCodeAt(at) - 48) / this.colors.shades;
      if (share >= 0) bitmap.data.set([...low.map((from, part) => from + share * (high[part] - from)), 255], 4 * at);
    }
    const canvas = element("canvas", { width: bitmap.width, height: bitmap.height });
    canvas.getContext("2d", { willReadFrequently: true }).putImageData(bitmap, 0, 0);
    if (this.tiles.size > 4000) this.tiles.clear();
    this.tiles.set(name, canvas);
    return canvas;
  }
}

const channels = (color) => vega.interpolateColors([color, color])(0).match(/[\d.]+/g).slice(0, 3).map(Number);
const loadImage = (src) => new Promise((done) => element("img", { onload: ({ target }) => done(target), src }));
