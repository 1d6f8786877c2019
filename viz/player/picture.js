// One Vega view for each panel. Python describes the charts; this only feeds them rows.
const loadedRows = new WeakMap();
const NOTHING = {};

function rowsOf(columns) {
  if (!loadedRows.has(columns)) loadedRows.set(columns, loadRows(columns));
  return loadedRows.get(columns);
}

async function loadRows(columns) {
  const entries = Object.entries(columns);
  const length = entries.find(([, value]) => Array.isArray(value))?.[1].length ?? Math.sign(entries.length);
  const rows = Array.from({ length }, (_, row) => Object.fromEntries(
    entries.map(([name, value]) => [name, Array.isArray(value) ? value[row] : value])));
  // Vega would load a URL after drawing, and the panel would flash blank.
  if (columns.image) rows[0].image = await new Promise((done) =>
    element("img", { onload: ({ target }) => done(target), src: columns.image }));
  return rows;
}

function useLoadedImages(spec) {
  for (const mark of spec.marks) if (mark.type === "image") mark.encode.update.image = { field: "image" };
  return spec;
}

class Picture {
  views = [];

  constructor(box, onClick) {
    Object.assign(this, { box, onClick });
  }

  async setUp({ panels, grid, locale }) {
    while (!window.vegaEmbed) await new Promise((done) => setTimeout(done, 20));
    const signature = JSON.stringify([locale, panels.map(({ name, spec }) => [name, spec])]);
    if (signature !== this.signature) {
      this.close();
      this.signature = signature;
      this.views = await Promise.all(panels.map((panel) => this.embed(panel, locale)));
      this.box.replaceChildren(...this.views.map(({ figure }) => figure));
    }
    this.box.style.gridTemplate = grid;
    this.views.forEach((shown, index) => {
      const panel = (shown.panel = panels[index]);
      shown.figure.style.cssText = `grid-area: ${panel.name}; --height: ${panel.phoneHeight}em`;
      shown.holder.ariaLabel = panel.title;
      shown.figure.firstChild.replaceChildren(element("b", {}, panel.title),
        ...panel.legend.map(([glyph, color, label]) => element("span", {},
          element("i", { style: `color: ${color === "ink" ? "inherit" : color}` }, glyph), element("i", {}, label))));
    });
  }

  async embed(panel, formatLocale) {
    const spec = JSON.parse(panel.spec);
    const holder = element("div", { className: `holder ${panel.touch ?? ""}`, role: "img" }, element("div"));
    const figure = element("figure", {}, element("figcaption"), holder);
    const { view } = await vegaEmbed(holder.firstChild, spec, { mode: "vega-lite", renderer: "canvas",
      actions: false, defaultStyle: false, hover: false, patch: useLoadedImages, formatLocale });
    if (panel.touch === "click") view.addEventListener("click", ({ offsetX, offsetY }) => this.onClick({
      panel: panel.name,
      x: view.scale("x").invert(offsetX - view.padding().left),
      y: view.scale("y").invert(offsetY - view.padding().top),
    }));
    if (panel.touch === "brush") view.addSignalListener("brush", (_, picked) => setTimeout(() =>
      this.views.forEach((other) => other.view.signal("picked", picked).runAsync())));
    return { view, figure, holder, layers: Object.keys(spec.datasets), held: {} };
  }

  async draw(frame, pool, later) {
    const style = getComputedStyle(this.box);
    const em = parseFloat(style.fontSize);
    const columnsOf = ({ panel }, layer) => pool[frame.marks[panel.name]?.[layer] ?? panel.marks[layer]] ?? NOTHING;
    const rows = await Promise.all(this.views.map((shown) =>
      Promise.all(shown.layers.map((layer) => rowsOf(columnsOf(shown, layer))))));
    await Promise.all(this.views.map((shown, index) => {
      const { view, holder, panel, held } = shown;
      holder.dataset.waiting = frame.waiting.includes(panel.name) ? later : "";
      const changed = (name, value) => held[name] !== value && ((held[name] = value), true);
      const [xspan, yspan] = frame.spans[panel.name] ?? panel.spans;
      if (changed(" size", `${holder.clientWidth} ${holder.clientHeight} ${em} ${Object.values(panel.padding)}`)) {
        const padding = Object.fromEntries(Object.entries(panel.padding).map(([side, ems]) => [side, Math.round(ems * em)]));
        view.padding(padding).width(holder.clientWidth).height(holder.clientHeight);
      }
      if (changed(" spans", `${xspan} ${yspan}`)) view.signal("xspan", xspan).signal("yspan", yspan);
      view.signal("ink", style.color).signal("paper", style.backgroundColor).signal("em", em).signal("now", frame.now);
      shown.layers.forEach((layer, at) => {
        if (changed(layer, rows[index][at])) view.data(layer, rows[index][at].map((row) => ({ ...row })));
      });
      return view.runAsync();
    }));
  }

  // The panels and their captions, where they stand on the screen, as one SVG or PNG.
  async save(format, name) {
    const bounds = this.box.getBoundingClientRect();
    const node = (tag, attributes, ...children) => {
      const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
      for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
      made.append(...children);
      return made;
    };
    const svg = node("svg", { width: bounds.width, height: bounds.height },
      node("rect", { width: "100%", height: "100%", fill: getComputedStyle(this.box).backgroundColor }));
    for (const { view, holder } of this.views) {
      const { left, top } = holder.getBoundingClientRect();
      const chart = new DOMParser().parseFromString(await view.toSVG(), "image/svg+xml").documentElement;
      svg.append(node("g", { transform: `translate(${left - bounds.left} ${top - bounds.top})` }, chart));
    }
    for (const word of this.box.querySelectorAll("b, i")) {
      const { left, bottom, width } = word.getBoundingClientRect();
      const { color, font, fontSize } = getComputedStyle(word);
      svg.append(node("text", { x: left - bounds.left, y: bottom - bounds.top - parseFloat(fontSize) / 4, fill: color,
        textLength: width, lengthAdjust: "spacingAndGlyphs", style: `font: ${font}` }, word.textContent));
    }
    let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    if (format === "png") {
      const [{ image }] = await loadRows({ image: href });
      const canvas = element("canvas", { width: 2 * bounds.width, height: 2 * bounds.height });
      canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
      href = canvas.toDataURL();
    }
    element("a", { href, download: `${name}.${format}` }).click();
  }

  close() {
    this.views.forEach(({ view }) => view.finalize());
  }
}
