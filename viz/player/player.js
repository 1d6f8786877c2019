// A cursor over frames that Python made, with its buttons and keys.
const PREFETCH = 12; // frames ahead of the cursor that should be at hand

class Player {
  frames = new Map();
  answers = {};
  step = 0;
  tab = "code";
  work = Promise.resolve();

  constructor(root) {
    const by = (name) => Object.fromEntries(
      [...root.querySelectorAll(`[data-${name}]`)].map((node) => [node.dataset[name], node]));
    Object.assign(this, { root, slots: by("slot"), buttons: by("do"), tabs: by("tab") });
    this.picture = new Picture(this.slots.picture, (place) => this.send("click", place));
    const following = (steps) => steps.find((step) => step > this.step) ?? this.scene.steps - 1;
    const open = (tab) => () => { this.tab = tab; this.redraw(); };
    this.actions = {
      back: () => this.go(this.step - 1),
      next: () => this.go(this.step + 1),
      generation: () => this.go(following(this.scene.generations)),
      event: () => this.go(following(this.scene.events)),
      first: () => this.go(0),
      last: () => this.go(Infinity),
      play: () => (this.playing ? this.go(this.step) : this.play(this.scene.steps - 1)),
      code: open("code"), predict: open("predict"), compare: open("compare"),
      turn: () => {
        const { turns } = this.scene;
        const from = this.step + (this.tab === "turn");
        this.tab = "turn";
        this.go(turns.find((step) => step >= from) ?? turns[0]);
      },
      pin: () => this.send("pin", true),
      unpin: () => this.send("pin", false),
      link: () => this.copyLink(),
      png: () => this.picture.save("png", `${this.scene.name}-${this.step}`),
      svg: () => this.picture.save("svg", `${this.scene.name}-${this.step}`),
      fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
      leave: () => { if (document.fullscreenElement) document.exitFullscreen(); this.send("lesson", 0); },
    };
    for (const [name, button] of Object.entries(this.buttons)) button.onclick = () => this.actions[name]();
    this.slots.scrubber.oninput = ({ target }) => this.go(Number(target.value));
    this.closing = new AbortController();
    window.addEventListener("keydown", (event) => this.press(event), { capture: true, signal: this.closing.signal });
    this.sizes = new ResizeObserver(() => this.redraw());
    this.sizes.observe(this.slots.picture);
  }

  // Called with each new scene, each new window of frames and each change of theme.
  load(data, send) {
    const scene = JSON.parse(data.scene);
    const previous = this.scene;
    if (scene.id !== previous?.id && data.lang === this.data?.lang) this.answers = {};
    Object.assign(this, { data, send, scene, asked: null, leaving: false });
    if (scene.id !== previous?.id) this.frames.clear();
    for (const step of this.frames.keys()) if (Math.abs(step - this.step) > 3 * scene.frames.length) this.frames.delete(step);
    scene.frames.forEach((frame, index) => this.frames.set(scene.first + index, { frame, scene }));
    let step = memory.cursors[data.cursor] ?? data.start;
    if (previous?.name === scene.name && this.step > 0 && this.step === previous.steps - 1) step = Infinity;
    if (data.jump && data.jump.id !== memory.jump) {
      [memory.jump, step] = [data.jump.id, data.jump.step];
      this.tab = data.jump.tab ?? (data.question && step === 0 ? "predict" : "code");
      if (this.tab === "turn") step = scene.turns.find((at) => at >= step) ?? step;
      this.answers = {};
      if (document.activeElement.closest(".st-key-pills")) this.buttons.next.focus(); // They hold the arrows.
    }
    this.describe();
    if (scene.id === previous?.id && step === this.step) this.move(step);
    else this.go(step);
  }

  describe() {
    const { scene, data, slots, buttons } = this;
    this.root.classList.toggle("lecture", data.lecture);
    this.root.classList.toggle("offline", data.offline);
    for (const [name, button] of Object.entries(buttons)) {
      [button.textContent, button.title] = [data.labels[name], data.hints[name] ?? ""];
    }
    buttons.generation.textContent = scene.generation;
    for (const name of ["speed", "scrubber"]) slots[name].ariaLabel = data.labels[name];
    for (const name of ["title", "idea", "hint"]) slots[name].textContent = data[name];
    slots.code.replaceChildren(...scene.code.map((line) => element("li", {}, line)));
    slots.compare.replaceChildren(...data.comparison.map((row) =>
      element("tr", {}, ...row.map((cell) => element("td", {}, cell)))));
    slots.scrubber.max = scene.steps - 1;
    slots.events.replaceChildren(...scene.events.map((step) =>
      element("i", { style: `left: ${(100 * step) / (scene.steps - 1)}%` })));
    buttons.predict.hidden = !data.question;
    buttons.turn.hidden = !scene.turns.length;
    buttons.unpin.hidden = !data.pinned;
    if (buttons[this.tab].hidden) this.tab = "code";
  }

  go(step) {
    this.playing = null;
    this.move(step);
  }

  move(step) {
    this.step = memory.cursors[this.data.cursor] = Math.max(0, Math.min(step, this.scene.steps - 1));
    const ahead = Math.min(PREFETCH, this.scene.frames.length);
    const wanted = [this.step, this.step + ahead].find((at) => at < this.scene.steps && !this.frames.has(at));
    if (wanted !== undefined && this.asked === null) this.send("want", (this.asked = wanted));
    return this.redraw();
  }

  // Draws are queued and take the newest cursor, so no key press is lost and none piles up.
  redraw() {
    return (this.queued ??= this.work = this.work.then(() => {
      this.queued = null;
      return this.draw();
    }).catch(console.error));
  }

  async draw() {
    const { step, data, slots, buttons } = this;
    const last = this.scene?.steps - 1;
    const { frame, scene } = this.frames.get(step) ?? {};
    if (!frame || this.closing.signal.aborted) return;
    if (scene !== this.setUpFor) await this.picture.setUp((this.setUpFor = scene));
    slots.say.ariaLive = this.playing ? "off" : "polite";
    for (const name of ["say", "formula"]) if (slots[name].textContent !== frame[name]) slots[name].textContent = frame[name];
    slots.counters.replaceChildren(...frame.counters.map(([name, value]) =>
      element("div", {}, element("dt", {}, name), element("dd", {}, value))));
    [...slots.code.children].forEach((line, index) => (line.ariaCurrent = index + 1 === frame.line ? "step" : null));
    buttons.next.textContent = frame.next;
    buttons.play.textContent = data.labels[this.playing ? "pause" : "play"];
    buttons.back.ariaDisabled = step === 0;
    for (const name of ["next", "generation", "event"]) buttons[name].ariaDisabled = step === last;
    slots.scrubber.value = step;
    slots.position.textContent = slots.scrubber.ariaValueText = `${step} / ${last}`;
    if (data.lecture && data.question) this.tab = step === 0 || step === last ? "predict" : "code";
    for (const [name, tab] of Object.entries(this.tabs)) buttons[name].ariaPressed = !(tab.hidden = name !== this.tab);
    if (this.tab === "predict") this.quiz(slots.predict, data.question, "predict", step === last, "reveal", this.actions.last);
    if (this.tab === "turn") this.quiz(slots.turn, frame.turn, step, step in this.answers, "another", this.actions.turn);
    await this.picture.draw(frame, scene.pool, data.labels.later);
    Object.assign(this.root.dataset, { step, steps: last + 1, run: scene.id });
    memory.carry = frame.carry;
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => this.writeAddress(), this.playing ? 300 : 0);
  }

  quiz(box, quiz, id, revealed, onward, onOnward) {
    const { labels } = this.data;
    const chosen = this.answers[id];
    const focused = [...box.querySelectorAll("button")].indexOf(box.getRootNode().activeElement);
    const option = (label, index) => element("button", {
      ariaPressed: index === chosen,
      onclick: () => { this.answers[id] = index; this.redraw(); },
    }, (!revealed ? "" : index === quiz.right ? "✓ " : index === chosen ? "✕ " : "") + label);
    const verdict = chosen === undefined ? "" : labels[chosen === quiz?.right ? "right" : "wrong"];
    box.replaceChildren(
      ...(quiz ? [element("p", {}, quiz.question), element("div", {}, ...quiz.options.map(option))] : []),
      element("p", { role: "status" }, ...(quiz && revealed ? [element("b", {}, verdict), ` ${quiz.why}`] : [])),
      ...(revealed && id === "predict" ? [] : [element("button", { className: "onward", onclick: onOnward }, labels[onward])]));
    box.querySelectorAll("button")[focused]?.focus();
  }

  async play(until, perSecond) {
    const run = (this.playing = { until });
    if (this.step >= until) this.move(0);
    let due = performance.now();
    while (this.playing === run && this.step < until) {
      const now = await new Promise(requestAnimationFrame);
      const interval = 1000 / (perSecond ?? this.slots.speed.value);
      if (this.playing !== run || now < due - 4 || !this.frames.has(this.step)) continue;
      due = Math.max(due + interval, now - interval);
      await this.move(Math.min(until, this.step + Math.ceil((perSecond ?? 1) / 30)));
    }
    if (this.playing === run) this.go(this.step);
  }

  // In a lecture one key glides from stop to stop, and then on to the next scenario.
  present(direction) {
    const { stops } = this.scene;
    if (!memory.enlarged) document.documentElement.requestFullscreen?.().catch(() => {});
    memory.enlarged = true;
    const stop = direction > 0 ? stops.find((at) => at > this.step) : stops.findLast((at) => at < this.step);
    if (stop === undefined) {
      if (!this.leaving) this.send("lesson", direction);
      this.leaving = !this.data.offline;
    } else if (direction < 0 || this.playing || stop === this.step + 1) this.go(stop);
    else this.play(stop, Math.max(10, (stop - this.step) / 1.5));
  }

  press(event) {
    const target = event.composedPath()[0];
    const paging = event.key.startsWith("Page"); // A clicker's keys work wherever the focus is.
    const typing = target !== this.slots.scrubber
      && target.closest?.("input, textarea, select, [role=slider], [role=radiogroup], [role=dialog]");
    if (event.ctrlKey || event.metaKey || event.altKey || (typing && !paging)) return;
    if (event.key === " " && target.closest?.("button, a, summary")) return;
    const direction = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    const action = direction ? (direction > 0 ? "next" : "back")
      : { " ": "play", g: "generation", e: "event", Home: "first", End: "last", f: "fullscreen" }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.data.lecture && direction && !event.shiftKey) this.present(direction);
    else this.actions[action]();
  }

  address() {
    const address = new URL(location);
    address.search = `${this.data.query}&step=${this.step}`;
    return address;
  }

  writeAddress() {
    if (this.data.offline || this.closing.signal.aborted || !location.pathname.endsWith(`/${this.data.page}`)) return;
    const address = this.address();
    if (address.href !== location.href) history.replaceState(history.state, "", address);
    // Community Cloud shows the app in a frame, and copies this message to its address bar.
    parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: address.search }, location.origin);
  }

  async copyLink() {
    const link = this.address().href.replace("/~/+/", "/");
    if (!navigator.clipboard) return prompt(this.data.labels.link, link); // plain HTTP has none
    await navigator.clipboard.writeText(link);
    this.buttons.link.textContent = "✓";
    setTimeout(() => (this.buttons.link.textContent = this.data.labels.link), 1200);
  }

  close() {
    this.playing = null;
    this.closing.abort();
    this.sizes.disconnect();
    this.picture.close();
    delete this.root.player;
  }
}

export default function mount({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  const player = (root.player ??= new Player(root));
  player.load(data, setTriggerValue);
  return () => player.close();
}
