// The voices that keep coming back, and saying who each one is.

import { aimed } from "./aim.js";
import { request } from "./api.js";
import { $, chip, CLASSES, h, icon, initial, percent, setText, sync, tile } from "./dom.js";
import { confirm, reporting, toast } from "./feedback.js";
import { undoing } from "./history.js";
import { nameVoice } from "./learning.js";
import { askWho } from "./member-dialog.js";
import { t } from "./texts.js";

const LIT_SECONDS = 4;
// An answered card stays for a while, so that the next one does not move under the finger.
const LINGER_MS = 20_000;
const OTHER_ANSWERS = ["guest", "media", "assistant"];
const PARTS_OF_DAY = ["night", "morning", "afternoon", "evening"];

const askedAt = new Map();
let showAll = false;

$("#all-voices").onclick = () => (showAll = !showAll);

export function showVoices(voices, members, rooms, now) {
  for (const { id } of voices.filter(({ ask }) => ask)) askedAt.set(id, performance.now());
  const asked = [...askedAt].filter(([, time]) => performance.now() - time < LINGER_MS).map(([id]) => id);
  const first = asked.flatMap((id) => voices.filter((voice) => voice.id === id));
  const shown = showAll ? [...first, ...voices.filter((voice) => !first.includes(voice))] : first;

  const choices = members.map(({ id, name, speaker_class }) => ({ id, name, speaker_class }));
  const member = ({ member_id: id }) => choices.find((each) => each.id === id);
  const roomNames = (voice) => voice.rooms.slice(0, 2).map((id) => rooms.find((room) => room.id === id)?.name ?? id);
  const sketch = (voice) => [sound(voice), roomNames(voice).join(", ")].filter(Boolean).join(" · ");
  const summary = (voice) => [member(voice)?.name ?? answerName(voice), sketch(voice)].filter(Boolean).join(" · ");
  // What changes with every utterance is set in place, so that it closes no open menu.
  const items = shown.map((voice) => ({
    id: voice.id,
    kind: voice.kind,
    speaker_class: voice.speaker_class,
    suggestion: voice.suggestion_id,
    member: member(voice),
    choices,
    others: voices.filter(({ id }) => id !== voice.id).map(({ id }) => id),
  }));
  sync($("#voices"), items, drawVoice).forEach((card, index) => {
    const voice = shown[index];
    card.classList.toggle("speaking", voice.last_heard !== null && now - voice.last_heard < LIT_SECONDS);
    setText($(".words p", card), sketch(voice));
    for (const option of card.querySelectorAll("option[value]:not([value=''])")) {
      setText(option, summary(voices.find(({ id }) => id === option.value)));
    }
    showHours(card, voice);
  });
  $("#voices-section").hidden = !voices.length;
  $("#all-voices").hidden = !showAll && first.length === voices.length;
  setText($("#all-voices"), showAll ? t("heard.show_fewer") : t("heard.show_all", { count: voices.length }));
}

const answerName = ({ kind }) => OTHER_ANSWERS.includes(kind) && t(`voice.${kind}`);

const sound = ({ speaker_class: speakerClass, pitch_hz: hertz }) =>
  [CLASSES.includes(speakerClass) && t(`class.${speakerClass}`), hertz && t("hertz", { hertz: Math.round(hertz) })]
    .filter(Boolean).join(", ");

function showHours(card, { hours: utcHours, turns }) {
  const offset = Math.round(new Date().getTimezoneOffset() / 60);
  const hours = utcHours.map((_, hour) => utcHours[(hour + offset + 24) % 24]);
  const parts = PARTS_OF_DAY.map((_, part) => hours.slice(6 * part, 6 * part + 6).reduce((sum, count) => sum + count));
  const busiest = PARTS_OF_DAY[parts.indexOf(Math.max(...parts))];
  setText($(".when p", card), turns ? `${t("voice.turns", { count: turns })}\n${t(`voice.${busiest}`)}` : t("voice.not_lately"));
  [...$(".hours", card).children].forEach((bar, hour) => (bar.style.height = percent(hours[hour] / Math.max(1, ...hours))));
}

function drawVoice(voice) {
  const { kind, member, choices, others } = voice;
  const takeBack = () => answer(voice, "unknown");
  const memberChip = (choice) => {
    const chosen = choice.id === member?.id;
    const button = chip(choice.name, chosen, aimed(chosen ? takeBack : () => nameVoice(voice, choice)));
    button.classList.toggle("suggested", !kind && choice.id === voice.suggestion);
    return button;
  };
  const suggestion = !kind && choices.find(({ id }) => id === voice.suggestion);
  const unnamed = answerName(voice) || (suggestion ? t("voice.suggestion", suggestion) : t("voice.who"));
  const avatar = member ? initial(member.name) : icon({ child: "child", male: "adult", female: "adult" }[voice.speaker_class] ?? "uncertain");
  return h("li", { class: "card", "data-class": member?.speaker_class ?? voice.speaker_class },
    tile(avatar, member?.name ?? unnamed, "", h("span", { class: "speech" }, t("voice.speaking"))),
    h("div", { class: "when" }, h("p", { class: "quiet" }),
      h("div", { class: "hours", "aria-hidden": "true" }, Array.from({ length: 24 }, () => h("span")))),
    h("div", { class: "chips", role: "group", "aria-label": t("voice.who") },
      choices.map(memberChip),
      h("button", { class: "new", "aria-label": t("heard.someone_new"), onclick: aimed(() => askWho((who) => nameVoice(voice, who, { isNew: true }))) },
        icon("add"), t("heard.new"))),
    h("div", { class: "chips" },
      OTHER_ANSWERS.map((each) => chip(t(`voice.${each}`), each === kind, aimed(each === kind ? takeBack : () => answer(voice, each))))),
    h("div", { class: "last" },
      others.length > 0 && h("select", { "aria-label": t("voice.merge"), onchange: reporting(({ target }) => merge(voice, target)) },
        h("option", { value: "" }, t("voice.merge")), others.map((value) => h("option", { value }))),
      kind
        ? h("button", { onclick: aimed(takeBack) }, t("voice.take_back"))
        : h("button", { onclick: aimed(() => answer(voice, "later")) }, t("voice.later"))));
}

async function answer({ id }, choice) {
  const { change } = await request("answer-voice", { voice: id, answer: choice });
  toast(t(`voice.done_${choice}`), { action: undoing(change) });
  if (choice === "later") askedAt.delete(id);
}

async function merge({ id }, select) {
  const [{ value: into, text: other }] = select.selectedOptions;
  select.value = "";
  if (!(await confirm(t("voice.merge_title"), [t("voice.merge_text", { other })], t("voice.merge_yes")))) return;
  await request("merge-voices", { voice: id, into });
  toast(t("voice.merged"));
}
