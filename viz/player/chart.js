// One panel: the Vega views that Python described. This only feeds them rows and reports touches.
const REACH = 24; // pixels within which a pointer picks a row

class Chart {
  held = [];
  tweens = [];
  beat = 0;

  constructor(spec, locale, onTouch) {
    this.holder = element("div", { className: "holder", role: "img" }, element("div"), element("div"));
    this.caption = element("figcaption");
    this.figure = element("figure", {}, this.caption, this.holder);
    this.views = JSON.parse(spec).map((sheet, index) => new vega.View(vega.parse(sheet), { renderer: "canvas",
      container: this.holder.children[index], locale: { number: { ...locale, thousands: "", grouping: [3], currency: ["", ""] } } }));
    this.view = this.views[1];
    this.holder.onpointerdown = (event) => this.follow(event, onTouch);
    this.holder.onpointermove = (event) => {
      const picked = this.live && this.pick(this.pointer(event));
      this.holder.style.cursor = picked ? (picked.layer.touch === "drag" ? "grab" : "pointer")
        : this.live && this.panel.touch && this.inside(this.pointer(event)) ? "crosshair" : "";
    };
    // A finger scrolls the page, unless it lands on something that it can move.
    this.holder.addEventListener("touchstart", (event) => {
      const at = this.pointer(event.touches[0]);
      if (this.live && this.inside(at) && (this.panel.touch === "brush" || this.pick(at)?.layer.touch === "drag")) event.preventDefault();
    }, { passive: false });
  }

  label(frame, rows) {
    const { name, title, legend, invite, layers } = this.panel;
    const filled = new Set(layers.filter((_, at) => rows[at].length).map((layer) => layer.name));
    const keys = legend.filter(([layer]) => !layer || filled.has(layer));
    write(this.caption, `<b>${frame.captions[name] ?? title}</b>${keys.map(([, glyph, words]) =>
      `<span>${glyph} ${words}</span>`).join("")}${this.live && invite ? `<em>${invite}</em>` : ""}`);
    this.holder.ariaLabel = this.caption.firstChild.textContent;
  }

  measure(theme, em, font) {
    const { left, top, width, height } = this.holder.getBoundingClientRect();
    Object.assign(this, { em, corner: [left + scrollX, top + scrollY], size: [Math.floor(width), Math.floor(height)] });
    this.signal({ width: this.size[0], height: this.size[1], ink: theme.ink, paper: theme.paper, em, font });
  }

  signal(values) {
    for (const view of this.views) for (const [name, value] of Object.entries(values)) view.signal(name, value);
  }

  close() {
    for (const view of this.views) view.finalize();
  }

  // The plot area for these spans, in pixels. Equal axes take the largest box of their shape.
  area([xspan, yspan]) {
    const { left, right, top, bottom } = this.panel.padding;
    const room = [this.size[0] - (left + right) * this.em, this.size[1] - (top + bottom) * this.em].map((side) => Math.max(side, 1));
    const shape = Math.abs((xspan[1] - xspan[0]) / (yspan[1] - yspan[0]));
    const [w, h] = this.panel.equal ? [Math.min(room[0], room[1] * shape), Math.min(room[1], room[0] / shape)] : room;
    return { left: Math.round(left * this.em + (room[0] - w) / 2), top: Math.round(top * this.em + (room[1] - h) / 2), w, h };
  }

  // Where the edges of the plot are on the page, for each axis: its span, then the same in pixels.
  edges() {
    const { left, top, w, h } = this.area(this.spans);
    const [x, y] = [this.corner[0] + left, this.corner[1] + top];
    return { x: [this.spans[0], [x, x + w]], y: [this.spans[1], [y + h, y]] };
  }

  // `start` holds the rows and spans to travel from; without it the chart simply changes.
  aim(rows, spans, start, backward) {
    const moved = start?.edges; // The plot also glides to its new place, when a companion comes or goes.
    const fromArea = moved && { left: moved.x[1][0] - this.corner[0], top: moved.y[1][1] - this.corner[1],
      w: moved.x[1][1] - moved.x[1][0], h: moved.y[1][0] - moved.y[1][1] };
    Object.assign(this, { rows, spans, fromArea, fromSpans: start?.spans ?? spans });
    this.tweens = this.panel.layers.map((layer, at) => {
      const from = start?.rows[at];
      return from && from !== rows[at] && !layer.still && new Tween(from, rows[at], layer.joined, backward);
    });
  }

  pose(share) {
    const { fromSpans } = this;
    const travel = zoomed(fromSpans, this.spans, share);
    const spans = share === 1 ? this.spans
      : this.spans.map((span, axis) => span.map((end, side) => mix(fromSpans[axis][side], end, travel)));
    if (`${spans}` !== this.heldSpans) this.signal({ xspan: spans[0], yspan: spans[1] });
    this.heldSpans = `${spans}`;
    for (const [name, value] of Object.entries(this.area(spans))) this.signal({ [name]: Math.round(mix(value, this.fromArea?.[name] ?? value, 1 - share)) });
    this.rows.forEach((rows, at) => {
      const [tween, view] = [share < 1 && this.tweens[at], this.views[Number(at >= this.panel.ground)]];
      const wanted = tween ? tween.rows : rows;
      if (this.held[at]?.rows !== wanted) this.hold(view, at, wanted);
      else if (!tween) return;
      if (tween) tween.pose(this.held[at].copies, share, travel);
      view.signal(`beat${at}`, ++this.beat);
    });
    this.view.signal("crowd", share < 1 ? Math.max(0, ...this.tweens.map((tween) => tween?.rows?.length ?? 0)) : 0);
    return Promise.all(this.views.map((view) => view.runAsync()));
  }

  // Vega marks the objects that it is given, so it gets copies. Refilling those is faster than new ones.
  hold(view, at, rows) {
    const { joined, still } = this.panel.layers[at];
    const shape = `${rows.length} ${Object.keys(rows[0] ?? {})} ${Object.keys(rows.at(-1) ?? {})}`;
    const refill = this.held[at]?.shape === shape && !joined && !still;
    const copies = rows.map((row, index) => (refill ? Object.assign(this.held[at].copies[index], row) : { ...row }));
    if (!refill) view.data(`rows${at}`, copies);
    this.held[at] = { rows, shape, copies };
  }

  pointer({ clientX, clientY }) {
    const { left, top } = this.holder.getBoundingClientRect();
    return [clientX - left - this.view.signal("left"), clientY - top - this.view.signal("top")];
  }

  inside([x, y]) {
    return x >= 0 && y >= 0 && x <= this.view.signal("w") && y <= this.view.signal("h");
  }

  place([x, y]) {
    const along = (axis, pixel, side) => this.view.scale(axis).invert(Math.max(0, Math.min(pixel, this.view.signal(side))));
    return { x: along("x", x, "w"), y: along("y", y, "h") };
  }

  pick([x, y]) {
    const [across, up] = [this.view.scale("x"), this.view.scale("y")];
    let best = null;
    this.panel.layers.forEach((layer, at) => layer.touch && this.rows?.[at]?.forEach((row) => {
      const half = layer.button ? `${row.label}`.length * row.size * this.em / 70 : 0; // about half the words' width
      const distance = Math.hypot(Math.max(0, Math.abs(across(row.x) - x) - half), up(row.y) - y);
      const reach = Math.max(REACH, layer.tile ? 0.7 * Math.abs(across(row.size) - across(0)) : 0);
      if (distance < reach && !(best?.distance < distance)) best = { distance, layer, at, row };
    }));
    return best;
  }

  // Follows a pointer from press to release, which makes it a click, a drag or a brush.
  follow(press, onTouch) {
    const began = this.pointer(press);
    if (!this.live || press.button || !this.inside(began)) return;
    const picked = this.pick(began);
    const gesture = picked?.layer.touch === "drag" ? "drag" : this.panel.touch;
    if (!picked && !gesture) return;
    const [ended, from, band] = [new AbortController(), this.place(began), element("span", { className: "brush" })];
    const on = (name, listener) => this.holder.addEventListener(name, listener, { signal: ended.signal });
    let moved = false;
    this.holder.setPointerCapture(press.pointerId);
    on("pointermove", (event) => {
      const now = this.pointer(event);
      if (!(moved ||= Math.hypot(now[0] - began[0], now[1] - began[1]) > 5)) return;
      if (gesture === "drag") {
        this.rows = this.rows.with(picked.at, this.rows[picked.at].map((row) =>
          (row.key === picked.row.key ? { ...row, ...this.place(now) } : row)));
        this.pose(1);
      } else if (gesture === "brush") {
        const [x, y] = ["left", "top"].map((side, axis) => this.view.signal(side) + Math.min(now[axis], began[axis]));
        band.style.cssText = `left: ${x}px; top: ${y}px; width: ${Math.abs(now[0] - began[0])}px; height: ${Math.abs(now[1] - began[1])}px`;
        this.holder.append(band);
      }
    });
    on("pointerup", (event) => {
      if (moved && gesture !== "drag" && gesture !== "brush") return;
      onTouch({ kind: moved ? gesture : "click", panel: this.panel.name, ...this.place(this.pointer(event)),
        from_x: from.x, from_y: from.y, layer: picked?.layer.name ?? null, key: picked?.row.key ?? null });
    });
    on("lostpointercapture", () => { ended.abort(); band.remove(); });
  }
}
