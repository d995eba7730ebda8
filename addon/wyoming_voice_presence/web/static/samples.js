// A member's samples, and playing one.

import { call, request } from "./api.js";
import { h, icon, iconButton } from "./dom.js";
import { reporting, toast } from "./feedback.js";
import { undoing } from "./history.js";
import { locale, t, tenths } from "./texts.js";

const player = new Audio();
let playing;

export function drawSample(member, { id, added, origin, damaged, fits_badly: fitsBadly, speech_seconds: seconds }, number) {
  const when = new Date(added).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
  const button = iconButton("play", t("sample.play", { number }), reporting(() => toggle(id, button, number)));
  button.disabled = damaged;
  return h("li", {},
    button,
    h("span", {},
      damaged ? t("sample.damaged") : t("seconds", { seconds: tenths(seconds) }),
      fitsBadly && h("strong", {}, ` · ${t("sample.fits_badly")}`),
      h("span", { class: "quiet" }, ` · ${t(`sample.${origin}`)}`),
      h("time", {}, when)),
    iconButton("delete", t("sample.delete", { number }), reporting(async (event) => {
      if (event.detail > 1) return; // The next sample has moved under a double click.
      const { change } = await request("delete-sample", { member, sample: id });
      toast(t("sample.deleted", { member }), { action: undoing(change) });
    })));
}

/** Stop a sample whose stop button is no longer on the page. */
export function stopIfGone() {
  if (playing && !playing.button.isConnected) stop();
}

async function toggle(id, button, number) {
  const again = playing?.button === button;
  stop();
  if (again) return;
  const started = (playing = { button, number });
  show("stop");
  try {
    const clip = await call(`samples/${id}`, { as: "blob" });
    if (playing !== started) return;
    URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(clip);
    await player.play();
  } catch (error) {
    if (playing === started) stop();
    throw error;
  }
}

function stop() {
  player.pause();
  if (playing) show("play");
  playing = undefined;
}

function show(action) {
  const { button, number } = playing;
  button.replaceChildren(icon(action));
  button.ariaLabel = button.title = t(`sample.${action}`, { number });
}

player.onended = stop;
