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

const unpacked = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

// Outlives a page: where each stage was left.
const memory = (window.mpbil ??= { cursors: {}, jump: null });
