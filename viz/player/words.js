// The column beside the picture: sentence, arithmetic, counters, the lit line and the questions.
function describe({ scene, data, slots, buttons, root, live }) {
  for (const mode of ["lecture", "offline", "figure"]) root.classList.toggle(mode, Boolean(data[mode]));
  root.style.setProperty("--figure-height", `${data.figure?.height}em`);
  root.classList.toggle("self-playing", Boolean(data.figure?.plays));
  root.dataset.words = data.figure?.words ?? "";
  for (const [name, button] of Object.entries(buttons)) {
    button.title = data.hints[name] ?? "";
    if (name !== "next") button.textContent = data.labels[name]; // Each frame names the next step.
  }
  buttons.generation.textContent = scene.generation;
  for (const name of ["speed", "scrubber"]) slots[name].ariaLabel = data.labels[name];
  [slots.title.textContent, slots.take.textContent] = [data.title, data.labels.take];
  slots.missing.textContent = data.missing ? data.labels.missing : "";
  write(slots.idea, data.idea);
  write(slots.about, scene.about);
  for (const view of ["code", "python"]) {
    write(slots[view], scene[view].map(([name, line]) => `<li data-line="${name}">${line || " "}</li>`).join(""));
  }
  slots.compare.replaceChildren(...data.comparison.map((row) =>
    element("tr", {}, ...row.map((cell) => element("td", {}, cell)))));
  slots.scrubber.max = scene.steps - 1;
  slots.events.replaceChildren(...(data.lecture ? data.stops : scene.events).map((step) =>
    element("i", { style: `left: ${(100 * step) / (scene.steps - 1)}%` })));
  const needed = { code: scene.code.length, python: scene.python.length, predict: data.question, turn: scene.turns.length,
    compare: live, unpin: data.pinned, link: live, leave: live, views: scene.panels.length > 1, list: data.lesson,
    generation: scene.generation && scene.generations.length > 1, event: scene.events.length > 1, film: scene.steps > 1 };
  for (const [name, wanted] of Object.entries(needed)) buttons[name].hidden = !wanted;
}

function tell(player, frame) {
  const { step, data, slots, buttons, answers, actions } = player;
  const last = player.scene.steps - 1;
  slots.say.ariaLive = player.playing ? "off" : "polite";
  write(slots.say, frame.say);
  write(slots.formula, frame.formula);
  slots.counters.replaceChildren(...frame.counters.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value))));
  write(buttons.next, `<span>${data.lecture || data.figure ? data.labels.next : frame.next || data.labels.end}</span>`);
  buttons.play.textContent = data.labels[player.playing ? "pause" : "play"];
  buttons.views.ariaPressed = player.allViews;
  buttons.back.ariaDisabled = step === 0 && !data.lecture;
  for (const name of ["next", "generation", "event"]) buttons[name].ariaDisabled = step === last && !data.lecture && !data.figure;
  slots.scrubber.value = step;
  slots.position.textContent = slots.scrubber.ariaValueText = `${step} / ${last}`;
  player.root.dataset.open = player.tab;
  for (const [name, tab] of Object.entries(player.tabs)) {
    buttons[name].ariaPressed = !(tab.hidden = name !== player.tab || buttons[name].hidden);
  }
  if (player.tab === "predict") quiz(player, slots.predict, data.question, "predict", step === last, "reveal", actions.last);
  else if (player.tab === "turn") quiz(player, slots.turn, frame.turn, step, step in answers, "another", actions.turn);
  else if (player.tab !== "compare") light(slots[player.tab], frame.line);
  for (const box of [slots.formula, slots.about, buttons.next]) fit(box);
}

function light(list, name) {
  for (const line of list.children) line.ariaCurrent = name && line.dataset.line === name ? "step" : null;
  const lit = list.querySelector("[aria-current]");
  const above = lit && lit.offsetTop - list.scrollTop;
  if (lit && (above < 0 || above + lit.offsetHeight > list.clientHeight)) list.scrollTop = lit.offsetTop - list.clientHeight / 2;
}

// Neither MathML nor a button wraps, so a line that is too long is set smaller.
function fit(box) {
  for (const line of box.querySelectorAll(":scope > math, :scope > span")) {
    line.style.fontSize = "";
    const room = (box.clientWidth - 24) / line.scrollWidth;
    if (room > 0 && room < 0.97) line.style.fontSize = `${Math.max(room, 0.65)}em`;
  }
}

function quiz(player, box, question, id, revealed, onward, onOnward) {
  const { labels } = player.data;
  const chosen = player.answers[id];
  const focused = [...box.querySelectorAll("button")].indexOf(box.getRootNode().activeElement);
  const option = (label, index) => write(element("button", {
    ariaPressed: index === chosen,
    onclick: () => { player.answers[id] = index; player.redraw(); },
  }), (!revealed ? "" : index === question.right ? "✓ " : index === chosen ? "✕ " : "") + label);
  const verdict = chosen === undefined ? "" : labels[chosen === question?.right ? "right" : "wrong"];
  box.replaceChildren(
    ...(question ? [write(element("p"), question.question), element("div", {}, ...question.options.map(option))] : []),
    write(element("p", { role: "status" }), question && revealed ? `<b>${verdict}</b> ${question.why}` : ""),
    ...(revealed && id === "predict" ? [] : [element("button", { className: "onward", onclick: onOnward }, labels[onward])]));
  box.querySelectorAll("button")[focused]?.focus();
}
