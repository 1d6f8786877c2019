// A lecture: an opening slide, each scenario from stop to stop, and a closing slide.
function present(player, direction) {
  const { stops, lesson } = player.data;
  if (!memory.enlarged) document.documentElement.requestFullscreen?.().catch(() => {});
  memory.enlarged = true;
  const beyond = direction > 0 ? "closing" : "opening";
  if (player.slide) return player.slide === beyond || showSlide(player, null);
  if (player.playing?.gliding && direction > 0) return player.go(player.playing.until);
  const stop = direction > 0 ? stops.find((at) => at > player.step) : stops.findLast((at) => at < player.step);
  if (stop === undefined) {
    if (lesson?.scenarios[lesson.index + direction]) openScenario(player, lesson.index + direction, direction < 0);
    else if (lesson) showSlide(player, beyond);
  } else if (direction < 0 || stop === player.step + 1) player.go(stop, true);
  else player.play(stop, glidingPace(stop - player.step));
}

const glidingPace = (steps) => Math.max(4, steps / 2); // steps a second

function openScenario(player, index, atEnd) {
  if (!player.leaving) player.send("lesson", { index, atEnd });
  player.leaving = player.live;
}

// All three slides list the scenarios, and each of those is a way in.
function showSlide(player, name) {
  const { slots: { slide }, data: { lesson, labels } } = player;
  player.slide = name;
  slide.hidden = !name;
  player.root.dataset.slide = name ?? "";
  if (!name) return;
  player.go(player.step);
  const rows = [];
  lesson.scenarios.forEach(([stage, title], index) => {
    if (stage !== lesson.scenarios[index - 1]?.[0]) rows.push(element("b", {}, stage), element("div"));
    rows.at(-1).append(element("button", { onclick: () => openScenario(player, index, false),
      ariaCurrent: name === "list" && index === lesson.index ? "step" : null }, title));
  });
  slide.replaceChildren(element("h1", {}, name === "closing" ? labels.closing : lesson.title),
    write(element("p"), lesson[name] ?? ""), element("nav", {}, ...rows));
  if (lesson.chapter && name !== "list") {
    slide.append(element("a", { href: lesson.chapter, target: player.live ? "_blank" : "" }, labels.chapter));
  }
}
