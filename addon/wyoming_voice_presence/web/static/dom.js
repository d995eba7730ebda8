// Building elements. Text only ever becomes text nodes, so a name can hold any markup.

import { t } from "./texts.js";

export const $ = (selector, root = document) => root.querySelector(selector);

export const CLASSES = ["male", "female", "child"];

const ICONS = {
  add: "M12 5v14M5 12h14",
  adult: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4.5 20c.6-3.4 3.6-5 7.5-5s6.9 1.6 7.5 5",
  check: "M5 12.5l4.5 4.5L19 7.5",
  child: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16M12 4c-1.5 1.5-1 3.5 1 3.5M9 11v.5M15 11v.5M9.5 15q2.5 2 5 0",
  close: "M6 6l12 12M18 6L6 18",
  delete: "M5 7h14M10 4h4M7 7l.8 13h8.4L17 7M10.5 11v5M13.5 11v5",
  edit: "M4 20l1-4.5L16 4.5 19.5 8l-11 11zM13.5 7l3.5 3.5",
  hint: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 11v5.5M12 7.5v.2",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  muted: "M9 6a3 3 0 0 1 6 0v4M5.5 11a6.5 6.5 0 0 0 10.5 5M18.5 11v1.5M12 17.5V21M4 4l16 16",
  play: "M8 5.5v13L18.5 12z",
  redo: "M15.5 5L20 9.5 15.5 14M20 9.5H9.5a5 5 0 0 0 0 10H13",
  stop: "M7 7h10v10H7z",
  uncertain: "M8.5 9a3.5 3.5 0 1 1 5.3 3c-1.1.7-1.8 1.3-1.8 2.7M12 18.5v.2",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11",
};

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const iconButton = (name, label, onclick) =>
  h("button", { class: "round", "aria-label": label, title: label, onclick }, icon(name));

/** A button that is one of several answers. */
export const chip = (text, chosen, onclick) =>
  h("button", { "aria-pressed": String(chosen), onclick }, chosen && icon("check"), h("span", {}, text));

export const tile = (avatar, title, line, ...extras) =>
  h("div", { class: "tile" },
    h("div", { class: "avatar", "aria-hidden": "true" }, avatar),
    h("div", { class: "words" }, h("h3", {}, title), h("p", {}, line)),
    ...extras);

export const initial = (name) => String.fromCodePoint(name.codePointAt(0)).toUpperCase();

/** Wrap a click handler, so that a double click, or a click while it runs, counts once. */
export function once(handler) {
  let running = false;
  return async (event) => {
    if (running || event.detail > 1) return;
    running = true;
    await handler(event);
    running = false;
  };
}

export const percent = (share) => `${Math.round(100 * share)}%`;

/** Name the speaker of a verdict in a word or two. */
export function speaker({ member, speaker_class: speakerClass, age_group: ageGroup }) {
  const name = CLASSES.includes(speakerClass) && t(`class.${speakerClass}`);
  if (ageGroup === "uncertain") return member ?? (name ? t("speaker.probably", { speaker: name }) : t("speaker.unsure"));
  return member ?? (name || t("speaker.adult"));
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

const drawn = new WeakMap();

/** Make a list show these items, redrawing only those that changed. Focus and open details stay. */
export function sync(list, items, draw) {
  const old = new Map([...list.children].map((row) => [drawn.get(row).id, row]));
  const rows = items.map((item) => {
    const json = JSON.stringify(item);
    const before = old.get(item.id);
    if (drawn.get(before)?.json === json) return before;
    const row = draw(item);
    drawn.set(row, { id: item.id, json });
    if (before) replace(before, row);
    return row;
  });
  for (const row of [...list.children]) if (!rows.includes(row)) row.remove();
  rows.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index] ?? null));
  return rows;
}

function replace(before, after) {
  const controls = (row) => [...row.querySelectorAll("button, summary")];
  const name = (control) => control.getAttribute("aria-label") ?? control.textContent;
  const focused = document.activeElement;
  const index = controls(before).indexOf(focused);
  if ($("details[open]", before)) $("details", after)?.setAttribute("open", "");
  before.replaceWith(after);
  if (index < 0) return;
  const now = controls(after);
  (now.find((control) => name(control) === name(focused)) ?? now[index] ?? now.at(-1))?.focus();
}
