// Text only ever enters the page as text nodes, never as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Outlives a page: where each stage was left, and what it hands on to the later stages.
const memory = (window.mpbil ??= { cursors: {}, carry: {}, jump: null });
