// The picture as a file: only the panels on screen, each with its caption.
function download(name, contents) {
  const href = URL.createObjectURL(contents);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Each run of words in the captions, with its look and its place in the picture.
function captionWords(box) {
  const corner = box.getBoundingClientRect();
  return [...box.querySelectorAll("figcaption > :not(em), figcaption > :not(em) *")].flatMap((parent) =>
    [...parent.childNodes].filter((node) => node.data?.trim()).flatMap((node) => {
      const { color, fontSize, fontWeight, fontFamily } = getComputedStyle(parent);
      return [...node.data.matchAll(/\S+/g)].map(({ 0: text, index }) => {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + text.length);
        const { left, bottom, width } = range.getBoundingClientRect();
        return { text, color, width, font: `${fontWeight} ${fontSize} ${fontFamily}`,
          x: left - corner.left, y: bottom - corner.top - parseFloat(fontSize) / 4 };
      });
    }));
}

function cornerIn(box, { holder }) {
  const [outer, inner] = [box, holder].map((node) => node.getBoundingClientRect());
  return [inner.left - outer.left, inner.top - outer.top];
}

async function saveSvg({ box, shown, theme }, name) {
  const node = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    made.append(...children);
    return made;
  };
  const svg = node("svg", { width: box.clientWidth, height: box.clientHeight },
    node("rect", { width: "100%", height: "100%", fill: theme.paper }));
  for (const chart of shown) for (const view of chart.views) {
    const drawn = new DOMParser().parseFromString(await view.toSVG(), "image/svg+xml").documentElement;
    svg.append(node("g", { transform: `translate(${cornerIn(box, chart)})` }, drawn));
  }
  svg.append(...captionWords(box).map(({ text, x, y, width, color, font }) =>
    node("text", { x, y, fill: color, textLength: width, lengthAdjust: "spacingAndGlyphs", style: `font: ${font}` }, text)));
  download(`${name}.svg`, new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
}

const SHARPNESS = 2; // pixels of a saved picture to one of the screen
const sheetFor = ({ box }) => element("canvas", { width: SHARPNESS * box.clientWidth, height: SHARPNESS * box.clientHeight });

// `sharp` draws the charts afresh at the sheet's size, which is too slow for a film.
async function copyPicture({ box, shown, theme }, sheet, sharp) {
  const drawn = await Promise.all(shown.map(({ views, holder }) =>
    (sharp ? Promise.all(views.map((view) => view.toCanvas(SHARPNESS))) : [...holder.querySelectorAll("canvas")])));
  const pen = Object.assign(sheet.getContext("2d"), { fillStyle: theme.paper });
  pen.setTransform(SHARPNESS, 0, 0, SHARPNESS, 0, 0);
  pen.fillRect(0, 0, sheet.width, sheet.height);
  shown.forEach((chart, index) => drawn[index].forEach((canvas) => pen.drawImage(canvas, ...cornerIn(box, chart), ...chart.size)));
  for (const { text, x, y, color, font } of captionWords(box)) Object.assign(pen, { fillStyle: color, font }).fillText(text, x, y);
  return sheet;
}

async function savePng(picture, name) {
  (await copyPicture(picture, sheetFor(picture), true)).toBlob((png) => download(`${name}.png`, png));
}

// Plays the run from stop to stop and records it. Any key or button of the player ends the film there.
async function saveFilm(player, name) {
  const sheet = sheetFor(player.picture);
  const mimeType = ["video/mp4;codecs=avc1", "video/webm"].find((type) => MediaRecorder.isTypeSupported(type));
  const recorder = new MediaRecorder(sheet.captureStream(30), { mimeType, videoBitsPerSecond: 6e6 });
  recorder.ondataavailable = ({ data }) => download(`${name}.${mimeType.match(/mp4|webm/)}`, data);
  await player.go(0);
  await copyPicture(player.picture, sheet);
  recorder.start();
  player.root.classList.add("filming");
  const copying = setInterval(() => copyPicture(player.picture, sheet), 1000 / 30);
  for (const stop of player.data.stops) {
    if (stop > player.step) await player.play(stop, glidingPace(stop - player.step));
    await new Promise((done) => setTimeout(done, 1100));
    if (player.step !== stop || player.closing.signal.aborted) break;
  }
  clearInterval(copying);
  player.root.classList.remove("filming");
  recorder.stop();
}
