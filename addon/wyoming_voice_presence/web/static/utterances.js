// Recent utterances, and saying who each one was.

import { $, CLASSES, h, icon, initial, percent, setText, speaker, sync, tile } from "./dom.js";
import { reporting, toast } from "./feedback.js";
import { label } from "./learning.js";
import { labelAsNew } from "./member-dialog.js";
import { pitchTrace } from "./plots.js";
import { t } from "./texts.js";

const SHOWN = 4;
// About the time from deciding on a tap to making it.
const AIMING_MS = 700;

const list = $("#utterances");
let showAll = false;
let touching = matchMedia("(pointer: coarse)").matches;
let admitted = new Set();
let shiftedAt = -Infinity;

addEventListener("pointerdown", ({ pointerType }) => (touching = pointerType !== "mouse"));
$("#more button").onclick = () => (showAll = !showAll);
$("#show-new").onclick = () => admitted.clear();

/** Run code that draws, and note whether it moved any row. */
export function watchingRows(draw) {
  const tops = [...list.children].map((row) => [row, row.getBoundingClientRect().top]);
  draw();
  const moved = ([row, top]) => row.isConnected && Math.abs(row.getBoundingClientRect().top - top) > 1;
  if (tops.some(moved)) shiftedAt = performance.now();
}

export function showUtterances(utterances, members, now) {
  // A new row would push another under the pointer. A finger's aim cannot be seen, so it is always assumed.
  const aiming = (touching || list.matches(":hover")) && utterances.some(({ id }) => admitted.has(id));
  if (!aiming) admitted = new Set(utterances.map(({ id }) => id));
  const rows = utterances.filter(({ id }) => admitted.has(id));
  const shown = rows.slice(0, showAll ? undefined : SHOWN);

  const items = shown.map(({ time, ...utterance }) => ({
    ...utterance,
    choices: members.map(({ name, speaker_class, samples }) =>
      ({ name, speaker_class, chosen: samples.some(({ id }) => id === utterance.sample_id) })),
  }));
  sync(list, items, drawUtterance).forEach((row, index) => setText($("time", row), ago(now - shown[index].time)));
  $("#show-new").hidden = rows.length === utterances.length;
  setText($("#show-new"), t("heard.show_new", { count: utterances.length - rows.length }));
  $("#more").hidden = rows.length <= SHOWN;
  setText($("#more button"), showAll ? t("heard.show_fewer") : t("heard.show_all", { count: rows.length }));
}

function ago(seconds) {
  if (seconds < 10) return t("heard.now");
  if (seconds < 60) return t("heard.seconds_ago", { count: 10 * Math.floor(seconds / 10) });
  return t("heard.minutes_ago", { count: Math.floor(seconds / 60) });
}

/** Wrap a row's handler, so that a click counts only if the row was there to be aimed at. Keys need no aim. */
const aimed = (handler) => reporting(({ detail }) =>
  detail > 0 && performance.now() - shiftedAt < AIMING_MS ? toast(t("heard.moved")) : detail > 1 || handler());

function drawUtterance(utterance) {
  const { room, kind, verdict, trace_hz: traceHz, choices } = utterance;
  const avatar = verdict.member ? initial(verdict.member) : icon(verdict.age_group);
  const seconds = t("seconds", { seconds: verdict.speech_seconds.toFixed(1) });
  const facts = [room ?? t("heard.no_room"), kind === "command" && t("heard.command"), seconds];
  return h("li", { "data-class": verdict.speaker_class },
    tile(avatar, speaker(verdict), [`${facts.filter(Boolean).join(" · ")} · `, h("time")]),
    h("div", { class: "evidence" }, pitchTrace(traceHz, verdict.pitch_hz), drawOdds(verdict.probabilities)),
    h("div", { class: "chips", role: "group", "aria-label": t("heard.who") },
      h("span", { class: "quiet", "aria-hidden": "true" }, t("heard.who")),
      choices.map((member) =>
        h("button", { "aria-pressed": String(member.chosen), onclick: aimed(() => member.chosen || label(utterance, member)) },
          member.chosen && icon("check"), h("span", {}, member.name))),
      h("button", { class: "new", "aria-label": t("heard.someone_new"), onclick: aimed(() => labelAsNew(utterance)) },
        icon("add"), t("heard.new"))));
}

const drawOdds = (probabilities) =>
  h("ul", { class: "odds", "aria-label": t("heard.probabilities") },
    CLASSES.map((name) =>
      h("li", { "data-class": name },
        h("span", {}, t(`class.${name}`)),
        h("div", { class: "level" }, h("div", { style: { width: percent(probabilities[name]) } })),
        h("span", {}, percent(probabilities[name])))));
