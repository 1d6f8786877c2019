// The links of the app. They go through the server, so that the visit and its cursors survive.
export default function ({ parentElement, data, setTriggerValue }) {
  document.documentElement.lang = data.lang;
  const link = ({ label, href, go, current }) =>
    element("a", { href, ariaCurrent: current ? "page" : null, onclick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      setTriggerValue("go", { ...go, cursors: memory.cursors, carry: memory.carry });
      memory.carry = {};
    } }, label);
  const nav = parentElement.querySelector("nav");
  const focused = nav.getRootNode().activeElement?.textContent;
  nav.replaceChildren(...Object.entries(data.groups).map(([className, links]) =>
    element("div", { className }, ...links.map(link))));
  [...nav.querySelectorAll("a")].find((a) => a.textContent === focused)?.focus();
  nav.querySelector(".chain [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
}
