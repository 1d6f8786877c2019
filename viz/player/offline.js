// With no server, each player holds all its screens, and a lecture's next scenario is one of them.
for (const host of document.querySelectorAll(".mpbil-player")) {
  const screens = JSON.parse(host.firstElementChild.textContent);
  const parentElement = host.attachShadow({ mode: "open" });
  parentElement.append(document.querySelector("#mpbil-template").content.cloneNode(true));
  const show = (index, step, opening) => mount({
    parentElement,
    data: { ...screens[index], jump: screens[index].figure ? null : { id: Math.random(), step, opening } },
    setTriggerValue: (name, wanted) => name === "lesson" && show(wanted.index, wanted.atEnd ? Infinity : screens[wanted.index].start),
  });
  show(0, screens[0].start, Boolean(screens[0].lesson));
}
