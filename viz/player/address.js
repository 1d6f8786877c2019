// The address bar follows the cursor, and Copy link gives the same address.
const ADDRESS_PAUSE = 350; // ms between writes: Safari allows 100 in 30 seconds

function addressOf({ data, step, tab }) {
  const address = new URL(location);
  address.search = `${data.query}${tab === usualTab(data, step) || data.lecture ? "" : `&tab=${tab}`}&step=${step}`;
  return address;
}

const usualTab = (data, step) => (data.question && step === 0 ? "predict" : "code");

function followCursor(player) {
  if (!player.live || (player.playing && performance.now() - player.addressed < ADDRESS_PAUSE)) return;
  if (player.closing.signal.aborted || !location.pathname.endsWith(`/${player.data.page}`)) return;
  player.addressed = performance.now();
  const address = addressOf(player);
  if (address.href !== location.href) history.replaceState(history.state, "", address);
  // Community Cloud shows the app in a frame, and copies this message to its address bar.
  parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: address.search }, location.origin);
}

// Back or Forward to another step of the same run, of which the server hears nothing new.
function followAddress(player) {
  const [there, here] = [location.href, addressOf(player).href].map((href) => href.replace(/&(tab|step)=\w+/g, ""));
  if (player.live && location.pathname.endsWith(`/${player.data.page}`) && there === here) {
    player.go(Number(new URL(location).searchParams.get("step")));
  }
}

async function copyLink(player) {
  const { buttons, data: { labels } } = player;
  const link = addressOf(player).href.replace("/~/+/", "/");
  try {
    await navigator.clipboard.writeText(link);
  } catch { // Plain HTTP has no clipboard, and a frame may be refused it.
    return prompt(labels.link, link);
  }
  buttons.link.textContent = labels.copied;
  setTimeout(() => (buttons.link.textContent = labels.link), 1500);
}
