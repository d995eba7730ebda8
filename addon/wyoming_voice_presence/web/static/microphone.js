// The command that connects a microphone.

import { $, h, setText, sync } from "./dom.js";
import { toast } from "./feedback.js";
import { t } from "./texts.js";

const roomField = $("#microphone [name=room]");
let setup;
let revealed = false;

/** Quote text as one word of a POSIX shell. */
const quote = (text) => (/^[\w.:/@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function draw() {
  const token = revealed ? quote(setup.send_token) : "•".repeat(12);
  setText($("#command"), [
    "arecord -q -r 16000 -c 1 -f S16_LE -t raw |",
    `  VOICE_PRESENCE_TOKEN=${token} voice-presence send \\`,
    `  --uri ${quote(`tcp://${location.hostname}:${setup.port}`)} --room=${quote(roomField.value.trim() || roomField.placeholder)} -`,
  ].join("\n"));
  setText($("#reveal"), t(revealed ? "microphone.hide" : "microphone.show"));
}

export function showMicrophone(current, rooms) {
  setup = current;
  roomField.placeholder = rooms[0]?.name ?? t("microphone.example_room");
  sync($("#room-names"), rooms.map(({ name }) => ({ id: name })), ({ id }) => h("option", { value: id }));
  $("#port-hint").hidden = !setup.ingress;
  setText($("#port-hint"), t("microphone.port", setup));
  draw();
}

$("#reveal").onclick = () => {
  revealed = !revealed;
  draw();
};

$("#copy").onclick = () => {
  // The newer clipboard API needs HTTPS, which many homes do not have.
  revealed = true;
  draw();
  getSelection().selectAllChildren($("#command"));
  toast(t(document.execCommand("copy") ? "microphone.copied" : "microphone.selected"));
};

roomField.oninput = draw;
