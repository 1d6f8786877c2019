// A cursor over frames that Python made, with its buttons and keys.
const FAST = 5; // steps a second from which marks no longer travel
const calm = matchMedia("(prefers-reduced-motion: reduce)");

class Player {
  frames = new Map();
  answers = {};
  step = 0;
  tab = "code";
  allViews = false;
  work = Promise.resolve();
  closing = new AbortController();

  constructor(root) {
    const by = (name) => Object.fromEntries(
      [...root.querySelectorAll(`[data-${name}]`)].map((node) => [node.dataset[name], node]));
    Object.assign(this, { root, slots: by("slot"), buttons: by("do"), tabs: by("tab") });
    this.picture = new Picture(this.slots.picture, (touch) => {
      this.playing = null;
      this.send("touch", { ...touch, step: this.step });
    });
    const following = (steps) => steps.find((step) => step > this.step) ?? this.scene.steps - 1;
    const open = (tab) => () => { this.tab = tab; this.redraw(); };
    const save = (saver, subject) => () => { this.slots.menu.open = false; saver(subject, `${this.scene.name}-${this.step}`); };
    const stepping = (direction) => (event) => {
      if (this.data.lecture && !event?.shiftKey) present(this, direction);
      else if (this.data.figure && this.step + direction === this.scene.steps) this.go(0);
      else this.go(this.step + direction, true);
    };
    this.actions = {
      back: stepping(-1),
      next: stepping(1),
      generation: () => this.go(following(this.scene.generations), true),
      event: () => this.go(following(this.scene.events), true),
      first: () => this.go(0),
      last: () => this.go(Infinity),
      play: () => (this.playing ? this.go(this.step) : this.play(this.scene.steps - 1)),
      views: () => { this.allViews = !this.allViews; this.redraw(); },
      code: open("code"), python: open("python"), predict: open("predict"), compare: open("compare"),
      turn: () => {
        const { turns } = this.scene;
        const from = this.step + (this.tab === "turn");
        this.tab = "turn";
        this.go(turns.find((step) => step >= from) ?? turns[0]);
      },
      pin: () => this.send("pin", true),
      unpin: () => this.send("pin", false),
      link: () => copyLink(this),
      png: save(savePng, this.picture), svg: save(saveSvg, this.picture), film: save(saveFilm, this),
      list: () => this.data.lesson && showSlide(this, this.slide === "list" ? null : "list"),
      fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()),
      leave: () => { if (document.fullscreenElement) document.exitFullscreen(); this.send("leave", this.step); },
    };
    for (const [name, button] of Object.entries(this.buttons)) button.onclick = (event) => this.actions[name](event);
    this.slots.scrubber.oninput = ({ target }) => this.go(Number(target.value));
    const { signal } = this.closing;
    addEventListener("keydown", (event) => this.press(event), { capture: true, signal });
    addEventListener("pointerdown", (event) => (this.slots.menu.open &&= event.composedPath().includes(this.slots.menu)), { signal });
    // A knob is about to be turned, and its run should come with the frames around the cursor.
    addEventListener("focusin", ({ target }) => {
      const elsewhere = !this.scene.frames.some(({ step }) => step === this.step);
      if (elsewhere && this.live && target.closest?.(".st-key-toolbar")) this.send("want", this.step);
    }, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw(), { signal });
    addEventListener("popstate", () => followAddress(this), { signal });
    // In the app, the player takes the height that the toolbar and any message leave.
    const page = root.getRootNode().host.closest(".st-key-page_stage");
    this.sizes = new ResizeObserver(() => requestAnimationFrame(() => {
      const above = page && root.getBoundingClientRect().top + page.closest("[data-testid=stMain]")?.scrollTop;
      if (above) root.style.setProperty("--above", `${Math.ceil(above)}px`);
      if (this.drawnSize !== this.size()) this.redraw();
    }));
    for (const box of page ? [root, page] : [root]) this.sizes.observe(box);
    this.sight = new IntersectionObserver((seen) => {
      this.outOfSight = !seen.at(-1).isIntersecting;
      this.playByItself(!this.outOfSight);
    }, { rootMargin: "-10px" });
    this.sight.observe(root);
  }

  size() {
    return `${this.root.clientWidth} ${this.root.clientHeight} ${this.tab}`;
  }

  // Called with each new scene, each new window of frames and each change of theme.
  load(data, send) {
    const scene = data.scene === this.data?.scene ? this.scene : JSON.parse(data.scene);
    const [previous, changed] = [this.scene, scene.id !== this.scene?.id];
    if (changed && data.lang === this.data?.lang) this.answers = {};
    if (!previous && !data.figure && parent !== window) focus(); // In a frame, keys need the focus.
    Object.assign(this, { data, send, scene, asked: null, leaving: false, live: !data.offline && !data.figure });
    if (changed) this.frames.clear();
    for (const step of this.frames.keys()) if (Math.abs(step - this.step) > 8 * scene.frames.length) this.frames.delete(step);
    for (const frame of scene.frames) this.frames.set(frame.step, { frame, scene });
    let step = (data.figure ? previous && this.step : memory.cursors[data.cursor]) ?? data.start;
    if (data.start < 0 && changed) step = scene.steps + data.start;
    if (previous?.name === scene.name && this.step > 0 && this.step === previous.steps - 1) step = Infinity;
    if (data.jump && data.jump.id !== memory.jump) step = this.obey(data.jump);
    if (!data.lecture) showSlide(this, null);
    describe(this);
    this.offerFiles();
    if (this.buttons[this.tab].hidden) this.tab = "code";
    if (!changed && step === this.step) this.move(step);
    else this.go(step, previous?.name === scene.name && changed);
    if (this.opening) showSlide(this, "opening");
    this.opening = false;
  }

  // The server's order to put the cursor somewhere, which is followed once.
  obey({ id, step, tab, opening }) {
    memory.jump = id;
    Object.assign(this, { answers: {}, opening, tab: tab ?? usualTab(this.data, step) });
    showSlide(this, null);
    if (document.activeElement.closest(".st-key-scenario, [role=menu]")) this.buttons.next.focus(); // They hold the arrows.
    return this.tab === "turn" ? this.scene.turns.find((at) => at >= step) ?? step : step;
  }

  // The server makes a file when it is asked for, and sends it with the next data.
  offerFiles() {
    const { files = [], file } = this.data;
    const ask = (name) => {
      this.slots.menu.open = false;
      if (name === "scenario") return this.send("scenario", { step: this.step });
      this.slots.take.textContent = this.data.labels.making;
      this.send("file", name);
    };
    const table = files.find(([name]) => name === "csv");
    Object.assign(this.slots.csv, { hidden: !table, title: table?.[1], onclick: () => ask("csv") });
    this.slots.files.replaceChildren(...files.filter((each) => each !== table).map(([name, label]) => element("button", { onclick: () => ask(name) }, label)));
    if (file && file.id !== memory.file) {
      memory.file = file.id;
      download(file.name, new Blob([file.text], { type: "application/octet-stream" }));
    }
  }

  go(step, travelling) {
    this.playing = null;
    return this.move(step, travelling ? Infinity : 0);
  }

  // `allowed` is how many seconds the marks may take to get there.
  move(step, allowed = 0) {
    const direction = step < this.step ? -1 : 1;
    this.step = Math.max(0, Math.min(step, this.scene.steps - 1));
    // A lecture's file leaves out frames between its stops. It always has the first and the last.
    while (this.data.offline && !this.frames.has(this.step)) this.step += direction;
    this.allowed = calm.matches ? 0 : allowed;
    if (!this.data.figure) memory.cursors[this.data.cursor] = this.step;
    const ahead = Math.ceil(this.scene.frames.length / 3);
    const wanted = [this.step, this.step + ahead, this.step - 2].find((at) => at >= 0 && at < this.scene.steps && !this.frames.has(at));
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
    const { step, data, drawn } = this;
    const { frame, scene } = this.frames.get(step) ?? {};
    if (!frame || this.closing.signal.aborted) return;
    if (scene !== drawn?.scene) await this.picture.setUp(scene, this.live);
    if (!this.root.isConnected) return; // Its page is being left, and it has no size.
    if (data.lecture && data.question) this.tab = step === 0 || step === scene.steps - 1 ? "predict" : "code";
    const names = this.allViews ? [] : data.figure?.show ?? frame.show;
    const same = drawn?.scene.id === scene.id && drawn.step === step;
    tell(this, frame);
    // A window of frames that arrives in mid-motion must not cut the motion short.
    if (!(same && drawn.names === `${names}` && this.drawnSize === this.size() && this.slots.picture.hasAttribute("data-moving"))) {
      const backward = step < drawn?.step;
      const seconds = same ? 0 : Math.min(this.allowed, (backward ? drawn.frame : frame).seconds);
      await this.picture.draw(frame, scene, { names, seconds, backward });
    }
    [this.drawn, this.drawnSize] = [{ step, frame, scene, names: `${names}` }, this.size()];
    Object.assign(this.root.dataset, { step, steps: scene.steps, run: scene.id });
    setTimeout(() => followCursor(this));
    const next = this.frames.get(step + 1);
    if (next) setTimeout(() => this.picture.prepare(next.frame, next.scene), 1000 * frame.seconds + 30);
  }

  async play(until, gliding) {
    const run = (this.playing = { until, gliding });
    if (this.step >= until) await this.move(0);
    let due = performance.now();
    while (this.playing === run && this.step < until) {
      const now = await new Promise(requestAnimationFrame);
      if (this.playing !== run || now < due - 4 || !this.frames.has(this.step)) continue;
      const pace = gliding ?? this.data.figure?.pace ?? Number(this.slots.speed.value);
      const [from, step] = [this.step, Math.min(until, this.step + (gliding ? Math.ceil(pace / 30) : 1))];
      // Slow play waits for a long flight to land.
      const seconds = Math.max(1 / pace, pace < FAST ? this.frames.get(step)?.frame.seconds ?? 0 : 0);
      due = Math.max(due, now - 1000 / pace) + 1000 * seconds;
      await this.move(step, pace < FAST || (gliding && step === until) ? Infinity : 0);
      if (this.step > step) due += (1000 * (this.step - from - 1)) / pace;
    }
    if (this.playing === run) this.go(this.step);
  }

  // A figure that plays by itself does so while it is in sight, over and over, until it is touched.
  async playByItself(inSight) {
    if (!this.data?.figure?.plays || this.takenOver) return;
    const turn = (this.looping = {});
    this.root.onpointerdown = () => (this.takenOver = true);
    if (!inSight || calm.matches) return this.go(calm.matches ? Infinity : this.step);
    await this.work;
    while (this.looping === turn && !this.takenOver && !this.closing.signal.aborted) {
      await this.play(this.scene.steps - 1);
      await new Promise((done) => setTimeout(done, 2500));
    }
  }

  press(event) {
    const [target, ...around] = event.composedPath();
    const owner = [target, ...around].find((node) => node.player); // A page may hold several players.
    if (owner ? owner !== this.root : this.data.figure || (this.outOfSight && this.data.offline)) return;
    if (event.key === "Escape") this.slots.menu.open = false;
    const paging = event.key.startsWith("Page"); // A clicker's keys work wherever the focus is.
    const typing = target !== this.slots.scrubber
      && target.closest?.("input, textarea, select, [role=slider], [role=radiogroup], [role=dialog]");
    if (event.ctrlKey || event.metaKey || event.altKey || (typing && !paging)) return;
    if (event.key === " " && target.closest?.("button, a, summary")) return;
    const action = { ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back", " ": "play", g: "generation",
      e: "event", v: "views", l: "list", Home: "first", End: "last", f: "fullscreen" }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    this.takenOver = true;
    this.actions[action](event);
  }

  close() {
    this.playing = null;
    this.closing.abort();
    this.sizes.disconnect();
    this.sight.disconnect();
    this.picture.close();
    delete this.root.player;
  }
}

export default (component) => mount({ ...component, data: unpacked(component.data) });

function mount({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  const player = (root.player ??= new Player(root));
  // A figure may hold several runs, with a button for each.
  const buttons = (data.choices?.length > 1 ? data.choices : []).map(([label], index) =>
    write(element("button", { onclick: () => choose(index) }), label));
  const choose = (chosen) => {
    player.chosen = chosen;
    buttons.forEach((button, index) => (button.ariaPressed = index === chosen));
    player.load({ ...data, scene: data.choices?.[chosen][1] ?? data.scene }, setTriggerValue);
  };
  player.slots.choices.replaceChildren(...buttons);
  choose(player.chosen ?? 0);
  return () => player.close();
}
