function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Markup comes only from typeset.py, which escapes every word and number that it is given.
function write(node, markup) {
  if (node.written !== markup) node.innerHTML = node.written = markup;
  return node;
}

// Outlives a page: where each stage was left, and what it hands on to the later stages.
const memory = (window.mpbil ??= { cursors: {}, carry: {}, jump: null });
