// The live rooms.

import { request } from "./api.js";
import { $, h, icon, iconButton, percent, speaker, sync, tile } from "./dom.js";
import { reporting } from "./feedback.js";
import { t } from "./texts.js";

const QUIETEST_DB = -70;

let shown = [];

export function showRooms(rooms, homeListening) {
  shown = rooms;
  // The level changes all the time, so it is set in place and causes no redraw.
  const cards = rooms.map(({ id, name, listening, verdict, sources }) => ({
    id,
    name,
    listening,
    line: listening ? latest(verdict) : t(homeListening ? "rooms.off" : "rooms.home_off"),
    tone: (listening && verdict?.speaker_class) || "",
    sources: sources.map((source) => ({ ...source, muted: showsAsMuted(source) })),
  }));
  sync($("#rooms"), cards, drawRoom).forEach((card, index) => {
    const { level_db: levelDb, speaking } = rooms[index];
    card.classList.toggle("speaking", speaking);
    const meter = $(".level", card);
    if (!meter) return;
    const level = Math.min(0, Math.max(QUIETEST_DB, levelDb ?? QUIETEST_DB));
    meter.setAttribute("aria-valuenow", Math.round(level));
    meter.firstChild.style.width = percent(1 - level / QUIETEST_DB);
  });
}

/** Keep the rooms' names, and nothing that may have changed since the add-on last answered. */
export const showRoomsUnknown = () =>
  sync($("#rooms"), shown.map(({ id, name }) => ({ id, name, line: t("rooms.unknown"), tone: "", sources: [] })), drawRoom);

const latest = (verdict) => (verdict ? t("rooms.last_heard", { speaker: speaker(verdict) }) : t("rooms.nobody"));

const mutedKey = ({ room, id }) => `voice-presence-muted ${room} ${id}`;

/** This browser remembers that a muted microphone was dismissed, until it is heard again. */
function showsAsMuted(source) {
  if (!source.muted) localStorage.removeItem(mutedKey(source));
  return source.muted && !localStorage.getItem(mutedKey(source));
}

function drawRoom({ name, listening, line, tone, sources }) {
  const meter = { role: "meter", "aria-label": t("rooms.level"), "aria-valuemin": QUIETEST_DB, "aria-valuemax": 0 };
  return h("li", { class: "card", "data-class": tone },
    tile(icon(listening ? "microphone" : "muted"), name, line, h("span", { class: "speech" }, t("rooms.speech"))),
    sources.some(({ state }) => state === "up") && h("div", { class: "level", ...meter }, h("div")),
    sources.length > 0 && h("ul", {}, sources.map((source) => drawSource(source, listening))),
    listening && !sources.length && h("p", { class: "status" }, t("rooms.no_source")));
}

function drawSource(source, listening) {
  const { room, id, name, kind, state, error, dropped_seconds: dropped } = source;
  const muted = source.muted && state === "up";
  const paused = listening ? "paused_empty" : "paused_off";
  const facts = [
    t(`source.${muted ? "muted" : state === "closed" ? paused : state}`, { name }),
    state === "down" && error,
    dropped >= 1 && t("source.dropped", { seconds: Math.round(dropped) }),
  ];
  const dismiss = () => (muted ? localStorage.setItem(mutedKey(source), "yes") : request("dismiss-source", { room, source: id }));
  return h("li", { class: "status", "data-state": muted ? "down" : state },
    h("span", {}, facts.filter(Boolean).join(" · ")),
    (muted || (state === "down" && kind === "pushed")) && iconButton("close", t("source.dismiss", { name }), reporting(dismiss)));
}
