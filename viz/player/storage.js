// What must outlive a reload and is too long for the address stays in this tab's own storage.
export default function ({ data, setTriggerValue }) {
  const [kept, wanted] = JSON.parse(new TextDecoder().decode(data));
  const found = {};
  try {
    for (const name of wanted) found[name] = sessionStorage.getItem(`mpbil:${name}`) ?? "";
    for (const [name, value] of Object.entries(kept)) sessionStorage.setItem(`mpbil:${name}`, value);
  } catch { // A browser may refuse storage. The app then asks for the saved file.
    for (const name of wanted) found[name] ??= "";
  }
  if (wanted.length) setTriggerValue("found", found);
}
