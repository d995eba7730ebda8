// Recent utterances, and saying who each one was.

import { aimed } from "./aim.js";
import { $, chip, CLASSES, h, icon, initial, percent, setText, speaker, sync, tile } from "./dom.js";
import { label } from "./learning.js";
import { askWho } from "./member-dialog.js";
import { pitchTrace } from "./plots.js";
import { t, tenths } from "./texts.js";

const SHOWN = 4;

const list = $("#utterances");
let showAll = false;
let touching = matchMedia("(pointer: coarse)").matches;
let admitted = new Set();

addEventListener("pointerdown", ({ pointerType }) => (touching = pointerType !== "mouse"));
$("#more button").onclick = () => (showAll = !showAll);
$("#show-new").onclick = () => admitted.clear();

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

function drawUtterance(utterance) {
  const { room, kind, verdict, trace_hz: traceHz, choices } = utterance;
  const avatar = verdict.member ? initial(verdict.member) : icon(verdict.age_group);
  const seconds = t("seconds", { seconds: tenths(verdict.speech_seconds) });
  const facts = [room ?? t("heard.no_room"), kind === "command" && t("heard.command"), seconds];
  return h("li", { "data-class": verdict.speaker_class },
    tile(avatar, speaker(verdict), [`${facts.filter(Boolean).join(" · ")} · `, h("time")]),
    h("div", { class: "evidence" }, pitchTrace(traceHz, verdict.pitch_hz), drawOdds(verdict.probabilities)),
    h("div", { class: "chips", role: "group", "aria-label": t("heard.who") },
      h("span", { class: "quiet", "aria-hidden": "true" }, t("heard.who")),
      choices.map((member) => chip(member.name, member.chosen, aimed(() => member.chosen || label(utterance, member)))),
      h("button", { class: "new", "aria-label": t("heard.someone_new"), onclick: aimed(() => askWho((who) => label(utterance, who, { isNew: true }))) },
        icon("add"), t("heard.new"))));
}

const drawOdds = (probabilities) =>
  h("ul", { class: "odds", "aria-label": t("heard.probabilities") },
    CLASSES.map((name) =>
      h("li", { "data-class": name },
        h("span", {}, t(`class.${name}`)),
        h("div", { class: "level" }, h("div", { style: { width: percent(probabilities[name]) } })),
        h("span", {}, percent(probabilities[name])))));
