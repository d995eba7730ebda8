// One room: whether it is occupied and why, who is in it, and its Listening switch.

import { avatar, element, icon, pictureOf } from "./elements.js";
import { relative, say } from "./texts.js";

/** The add-on can correct an utterance for this long. */
const CORRECTABLE_SECONDS = 600;
const GUEST_ORDER = ["male", "female", "uncertain", "child"];

export class Tile {
  #shown = null;

  constructor({ onToggle, onAsk, onOpen }) {
    this.icon = icon("mdi:texture-box");
    this.name = element("span", { class: "name" });
    this.status = element("span", { class: "status" });
    this.switch = element("button", { class: "switch", role: "switch", onclick: onToggle }, icon("mdi:microphone"));
    this.ask = element("button", { class: "ask", onclick: onAsk });
    this.badge = element("span", { class: "badge" });
    this.people = element("ul", { class: "people" });
    this.footer = element("footer", {}, this.badge, this.ask);
    const title = element("button", { class: "title", onclick: onOpen }, this.icon, element("span", {}, this.name, this.status));
    this.root = element("section", { class: "room" }, element("header", {}, title, this.switch), this.people, this.footer);
  }

  /** Show a room. The buttons are kept, so that none loses the focus or a tap. */
  update(hass, feed, room, config) {
    const view = describe(hass, feed, room, config);
    const shown = JSON.stringify(view);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.root.classList.toggle("occupied", Boolean(room.occupied));
    this.root.ariaLabel = this.name.textContent = room.name;
    this.icon.setAttribute("icon", view.icon);
    this.status.textContent = view.status;
    this.switch.hidden = !view.switchLabel;
    this.switch.ariaChecked = view.isListening;
    this.switch.title = this.switch.ariaLabel = view.switchLabel;
    this.switch.firstChild.setAttribute("icon", view.isListening ? "mdi:microphone" : "mdi:microphone-off");
    this.people.hidden = !view.people.length;
    this.people.replaceChildren(...view.people.map((person) => personItem(hass, person)));
    this.badge.textContent = view.badge;
    this.ask.textContent = view.ask;
    this.badge.hidden = !view.badge;
    this.ask.hidden = !view.ask;
    this.footer.hidden = !view.badge && !view.ask;
  }
}

/** Return when a room's last utterance was heard, in Unix seconds, or NaN. */
export const spokenAt = (hass, room) => Date.parse(hass.states[room.speech_id]?.state) / 1000;

function describe(hass, feed, room, config) {
  const { language } = hass;
  const listening = hass.states[room.switch_id];
  const isRecent = feed.now - spokenAt(hass, room) < CORRECTABLE_SECONDS;
  const hasAnswers = feed.home.members.length || room.utterance?.voice;
  const canAsk = feed.home.state === "ready" && room.utterance?.id && isRecent && hasAnswers;
  return {
    name: room.name,
    isOccupied: Boolean(room.occupied),
    icon: hass.areas[room.area_id]?.icon ?? "mdi:texture-box",
    status: status(language, feed, room, listening),
    isListening: listening?.state === "on",
    switchLabel: listening && !config.hide_listening ? say(language, "listening_in", { room: room.name }) : "",
    people: people(hass, feed, room),
    badge: room.only_children ? say(language, "only_children") : "",
    ask: canAsk ? say(language, "who_was_that") : "",
  };
}

function status(language, feed, { occupied }, listening) {
  const parts = [say(language, occupied?.cause ?? "empty")];
  if (occupied?.clears_at) {
    parts.push(say(language, "clears", { when: relative(language, Math.max(occupied.clears_at - feed.now, 1)) }));
  }
  if (listening?.attributes.turning_off) parts.push(say(language, "turning_off"));
  else if (listening?.state === "off") parts.push(say(language, "not_listening"));
  return parts.join(" · ");
}

function people(hass, feed, room) {
  const { language } = hass;
  const ago = (time) => relative(language, Math.min(time - feed.now, 0));
  const members = room.members.flatMap(({ id, heard_at, cause }) => {
    const member = feed.home.members.find((each) => each.id === id);
    if (!member) return [];
    const note = heard_at ? ago(heard_at) : say(language, cause);
    return { member, name: member.name, note, picture: pictureOf(hass, member) };
  });
  const guests = GUEST_ORDER.filter((kind) => kind in room.guests).map((kind) => ({
    kind,
    name: say(language, kind === "uncertain" ? "adult" : kind),
    note: ago(room.guests[kind]),
  }));
  return [...members, ...guests];
}

function personItem(hass, { member, kind, name, note }) {
  const words = element("span", {}, element("span", { class: "name" }, name), element("span", { class: "status" }, note));
  return element("li", {}, avatar(hass, member, kind), words);
}
