// A change of page makes Streamlit add two history entries: the new query on the old page, then the
// new page. The server writes `step` only for such a change, which tells the first of them apart.
memory.push ??= history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const address = new URL(url, location);
  if (address.pathname === location.pathname && address.searchParams.has("step")) return;
  memory.push(state, title, address.href.replace(/&step=0$/, ""));
};

// The links of the app. They go through the server, so that the visit and its cursors survive.
export default function ({ parentElement, data: sent, setTriggerValue }) {
  const data = unpacked(sent);
  document.documentElement.lang = data.lang;
  const nav = parentElement.querySelector("nav");
  const link = ({ label, href, go, current }) =>
    element("a", { href, ariaCurrent: current ? "page" : null, onclick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      nav.querySelector("[open]")?.removeAttribute("open");
      setTriggerValue("go", { ...go, cursors: memory.cursors });
    } }, label);
  const focused = nav.getRootNode().activeElement?.textContent;
  const open = Boolean(nav.querySelector("[open]"));
  nav.replaceChildren(...Object.entries(data.groups).filter(([, links]) => links.length).map(([className, links]) => {
    const group = element("div", { className }, ...links.map(link));
    return className === "more" ? element("details", { open }, element("summary", {}, data.more), group) : group;
  }));
  nav.hidden = data.hidden;
  [...nav.querySelectorAll("a")].find((a) => a.textContent === focused)?.focus();
  const current = nav.querySelector(".chain [aria-current]");
  if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;
  const shut = (event) => event.composedPath().includes(nav) || nav.querySelector("[open]")?.removeAttribute("open");
  addEventListener("pointerdown", shut);
  return () => removeEventListener("pointerdown", shut);
}
