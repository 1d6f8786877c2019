// The panels that a frame shows, and their motion from the frame before.
class Picture {
  charts = new Map();
  shown = [];

  constructor(box, onTouch) {
    Object.assign(this, { box, onTouch });
  }

  async setUp({ panels, locale }, live) {
    while (!window.vega) await new Promise((done) => setTimeout(done, 10));
    const old = this.charts;
    this.charts = new Map(panels.map((panel) => {
      let chart = old.get(panel.name);
      if (chart?.panel.spec === panel.spec && locale.decimal === this.decimal) old.delete(panel.name);
      else chart = new Chart(panel.spec, locale, this.onTouch);
      chart.figure.dataset.panel = panel.name;
      chart.figure.style.setProperty("--height", `${panel.phoneHeight}em`);
      return [panel.name, Object.assign(chart, { panel, live })];
    }));
    this.decimal = locale.decimal;
    old.forEach((chart) => chart.close());
  }

  rowsOf({ panel, live }, frame, pool) {
    return Promise.all(panel.layers.map(async (layer) => {
      if (layer.button && !live) return [];
      const rows = await this.theme.rows(pool[frame.marks[panel.name]?.[layer.name] ?? panel.marks[layer.name]] ?? NOTHING, layer);
      if (!layer.timed) return rows;
      if (rows.now !== frame.now) {
        const present = rows.filter(({ born, died }) => born <= frame.now && !(died != null && died <= frame.now));
        Object.assign(rows, { now: frame.now, present: Object.assign(present, { keyed: rows.keyed }) });
      }
      return rows.present;
    }));
  }

  chosen(frame, names) {
    return (names.length ? names : [...new Set([...frame.show, ...this.charts.keys()])])
      .filter((name) => !frame.waiting.includes(name) && this.charts.has(name)).map((name) => this.charts.get(name));
  }

  // `names` are the large panel and its companion; none means all of them.
  async draw(frame, { pool, colors }, { names, seconds, backward }) {
    this.halt();
    const { color, backgroundColor, fontSize, fontFamily } = getComputedStyle(this.box);
    if (this.theme?.ink !== color || this.theme.paper !== backgroundColor) this.theme = new Theme(color, backgroundColor, colors);
    const loading = this.chosen(frame, names).map(async (chart) => [chart, await this.rowsOf(chart, frame, pool)]);
    const filled = (await Promise.all(loading)).filter(([, layers], index) => !index || layers.some(({ length }) => length));
    const [before, shown, rows] = [this.shown, filled.map(([chart]) => chart), filled.map(([, layers]) => layers)];
    const left = before[0] && shown[0] !== before[0] && { ...before[0], edges: before[0].edges() };
    this.arrange(shown, names.length);
    shown.forEach((chart, index) => chart.label(frame, rows[index]));
    shown.forEach((chart, index) => {
      const old = before.includes(chart) && { rows: chart.rows, spans: chart.spans, edges: chart.edges() };
      chart.measure(this.theme, parseFloat(fontSize), fontFamily);
      chart.spans = frame.spans[chart.panel.name] ?? chart.panel.spans;
      const start = !index && left ? handedOver(left, chart, rows[0], old) : old;
      chart.aim(rows[index], chart.spans, seconds && start || null, backward);
      if (seconds && !start) chart.figure.animate({ opacity: [0, 1] }, 1000 * seconds);
    });
    const began = performance.now();
    const advance = async (now) => {
      const time = seconds ? Math.min(1, Math.max(now - began, 8) / 1000 / seconds) : 1;
      if (time < 1) this.request = requestAnimationFrame(advance);
      await this.pose(ease(time));
    };
    await advance(began);
  }

  // Loads a coming frame's rows and pictures, so that its key press finds them ready.
  prepare(frame, { pool }) {
    for (const { panel } of this.chosen(frame, frame.show)) {
      for (const layer of panel.layers) this.theme.rows(pool[frame.marks[panel.name]?.[layer.name]] ?? NOTHING, layer);
    }
  }

  async pose(share) {
    await Promise.all(this.shown.map((chart) => chart.pose(share)));
    this.box.toggleAttribute("data-moving", share < 1);
  }

  halt() {
    cancelAnimationFrame(this.request);
  }

  arrange(shown, focused) {
    const count = shown.length;
    this.box.dataset.layout = count === 1 ? "one" : !focused ? "all" : shown[1]?.panel.wide ? "under" : "beside";
    this.box.style.setProperty("--columns", count > 4 ? 3 : 2);
    if (count !== this.shown.length || shown.some((chart, index) => chart !== this.shown[index])) {
      this.box.replaceChildren(...shown.map(({ figure }) => figure));
    }
    this.shown = shown;
  }

  close() {
    this.halt();
    this.charts.forEach((chart) => chart.close());
  }
}

// When another panel becomes the large one, keyed rows fly into its layers of the same name.
function handedOver(left, chart, rows, own) {
  const edges = chart.edges();
  const rescale = (value, from, to) => mix(...to, (value - from[0]) / (from[1] - from[0]));
  const carry = (value, axis) => rescale(rescale(value, ...left.edges[axis]), ...edges[axis].toReversed());
  return { spans: chart.spans, rows: chart.panel.layers.map((layer, at) => {
    const from = left.rows[left.panel.layers.findIndex(({ name }) => name === layer.name)];
    if (!from?.keyed || !left.panel.linear || !chart.panel.linear) return own ? own.rows[at] : layer.still ? rows[at] : [];
    return from.map((row) => ({ ...row, x: carry(row.x, "x"), y: carry(row.y, "y"),
      ...(row.x2 != null && { x2: carry(row.x2, "x"), y2: carry(row.y2, "y") }),
      ...(layer.tile && { size: Math.abs(carry(row.size, "x") - carry(0, "x")) }) }));
  }) };
}
