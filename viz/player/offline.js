// With no server, the next scenario of a lecture is simply the next one in the file.
const walkthrough = JSON.parse(document.querySelector("#walkthrough").textContent);

function show(index, step) {
  const data = { ...walkthrough[index], jump: { id: Math.random(), step } };
  mount({ parentElement: document.body, data, setTriggerValue(name, direction) {
    if (name === "lesson" && walkthrough[index + direction]) show(index + direction, direction > 0 ? 0 : Infinity);
  } });
}
show(0, 0);
