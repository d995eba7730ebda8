// Keeps the page in step with the add-on. A hidden page asks for nothing.

import { watchingRows } from "./aim.js";
import { get, hasToken, setToken } from "./api.js";
import { $, pause, setText } from "./dom.js";
import { formError } from "./feedback.js";
import { offer } from "./member-dialog.js";
import { showHousehold } from "./members.js";
import { showMicrophone } from "./microphone.js";
import { showRooms, showRoomsUnknown } from "./rooms.js";
import { t } from "./texts.js";
import { followTheme } from "./theme.js";
import { showUtterances } from "./utterances.js";
import { showVoices } from "./voices.js";

const POLL_MS = 300;
const RETRY_MS = 2000;

const fetched = {};
let shownVersion;

/** Return a part of the state, fetching it only if its revision has moved. */
async function part(name, revisions) {
  if (fetched[name]?.revision !== revisions[name]) fetched[name] = { revision: revisions[name], value: await get(name) };
  return fetched[name].value;
}

async function update() {
  const { rooms, listening, now, revisions, voices: { voices, recognition } } = await get("live");
  const [setup, household, utterances] = await Promise.all(
    ["setup", "household", "utterances"].map((name) => part(name, revisions)));
  offer(rooms, household.members);
  watchingRows(() => {
    $("#offline").hidden = true;
    showRooms(rooms, listening);
    showMicrophone(setup, rooms);
    // A dialog gives focus back to the button that opened it, so that button must stay.
    if ($("dialog[open]")) return;
    showUtterances(utterances, household.members, now);
    showVoices(voices, household.members, rooms, now);
    const version = JSON.stringify([revisions.setup, revisions.household, recognition]);
    if (version !== shownVersion) showHousehold(household, recognition, setup);
    shownVersion = version;
  });
}

function showStatus(state) {
  $("#status").dataset.state = state;
  setText($("#status"), state && t(`status.${state}`));
}

async function signIn(error) {
  const form = $("#sign-in");
  showStatus("");
  $("main").hidden = $("#offline").hidden = true;
  form.hidden = false;
  formError(form, hasToken() && error);
  form.elements.token.select();
  await new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve();
    };
  });
  setToken(form.elements.token.value.trim());
}

followTheme();
if (location.hash.startsWith("#token=")) {
  setToken(decodeURIComponent(location.hash.slice("#token=".length)));
  history.replaceState(null, "", location.pathname);
}

for (;;) {
  let waitMs = POLL_MS;
  try {
    await update();
    $("#sign-in").hidden = true;
    $("main").hidden = false;
    showStatus("up");
  } catch (error) {
    if (error.code === "unauthorized") {
      await signIn(error);
      continue;
    }
    console.warn(error);
    showStatus("down");
    $("#offline").hidden = false;
    showRoomsUnknown();
    waitMs = RETRY_MS;
  }
  await pause(waitMs);
  // Animation frames do not come while the page is hidden.
  await new Promise(requestAnimationFrame);
}
