// The dialog that adds a member, edits one, or takes more samples.

import { Refusal, request } from "./api.js";
import { $, h } from "./dom.js";
import { confirm, formError, onClosed, toast } from "./feedback.js";
import { undoing } from "./history.js";
import { runJob } from "./jobs.js";
import { toastEnrolment } from "./learning.js";
import { canRecordHere, recordHere, recordInRoom } from "./recording.js";
import { t } from "./texts.js";

const dialog = $("#member-dialog");
const form = $("form", dialog);
const fields = form.elements;
let rooms = [];
let members = [];
let task;
let closing;

export function offer(currentRooms, currentMembers) {
  rooms = currentRooms;
  members = currentMembers;
}

/** Return the name and class as entered. Enrolling a name in use would add to that member instead. */
function who() {
  const key = (name) => name.trim().replace(/\s+/g, " ").normalize().toLowerCase();
  const other = members.find(({ id, name }) => id !== task.member?.id && key(name) === key(fields.name.value));
  if (other) throw new Refusal({ code: "name_taken", values: { member: other.name } });
  return { name: fields.name.value, speaker_class: fields.speaker_class.value };
}

export const addMember = () => open({ title: t("form.add_title"), parts: ["who", "method"], run: () => enrol(who()) });

export const addSamples = ({ name, full }) =>
  open({
    title: t("member.add_samples", { member: name }),
    parts: full ? ["method", "replace_oldest"] : ["method"],
    run: () => enrol({ name }),
  });

/** Ask for a new member's name and class, and hand them to `run`. */
export const askWho = (run) => open({ title: t("heard.who"), parts: ["who"], action: t("add"), run: () => run(who()) });

export const editMember = (member) =>
  open({ title: t("member.edit", { member: member.name }), parts: ["who", "person"], action: t("form.save"), member, run: save });

/** Send only what was edited, so that a form left open does not put back what another user changed. */
async function save() {
  const member = task.member.name;
  const entered = Object.entries({ ...who(), person: fields.person.value });
  const edits = Object.fromEntries(entered.filter(([name, value]) => value !== (task.member[name] ?? "")));
  const growsUp = edits.speaker_class && task.member.speaker_class === "child";
  if (growsUp && !(await confirm(t("member.grown_title", { member }), [t("member.grown")], t("member.grown_yes")))) return;
  toast(t("member.saved", await request("update", { member, ...edits })));
}

function open(next) {
  task = next;
  closing?.abort();
  closing = new AbortController();
  form.reset();
  formError(form);
  $("h2", form).textContent = task.title;
  for (const name of ["name", "speaker_class", "person"]) fields[name].value = task.member?.[name] ?? "";
  const listening = rooms.filter((room) => room.listening);
  fields.room.replaceChildren(...listening.map(({ id, name }) => h("option", { value: id }, name)));
  const talk = $("[value=talk]", form);
  talk.parentElement.hidden = talk.disabled = !task.parts.includes("who");
  fields.method.value = talk.disabled ? ["room", "device", "files"].find((method) => !obstacle(method)) : "talk";
  offerSenders();
  dialog.showModal();
}

/** Return why samples cannot be taken this way, if they cannot. */
function obstacle(method) {
  if (method === "room" && !fields.room.length) return t(rooms.length ? "form.rooms_off" : "form.no_rooms");
  return method === "device" && !canRecordHere ? t("form.no_device") : "";
}

/** List the room's send-only senders. None is picked until the user picks it. */
function offerSenders() {
  const { sources = [] } = rooms.find(({ id }) => id === fields.room.value) ?? {};
  const senders = sources.filter((source) => source.send_only && source.state !== "down");
  fields.sender.replaceChildren(
    h("option", { value: "", hidden: "" }, t("form.sender_choose")),
    ...senders.map(({ id, name }) => h("option", { value: id, "data-sender": id }, t("form.sender_named", { name }))),
    h("option", { value: "none" }, t("form.sender_none")),
  );
  task.hasSenders = senders.length > 0;
  showForm();
}

function showParts(parts) {
  for (const part of form.querySelectorAll("[data-part]")) part.hidden = part.disabled = !parts.includes(part.dataset.part);
}

function showForm() {
  const method = task.parts.includes("method") && fields.method.value;
  const reason = obstacle(method);
  $("#obstacle").textContent = reason;
  showParts([...task.parts, reason ? "obstacle" : method, method === "room" && task.hasSenders && "sender"]);
  Object.assign(fields.go, { textContent: task.action ?? t(`form.go_${method}`), disabled: Boolean(reason) });
}

async function enrol(member) {
  const method = fields.method.value;
  if (method === "talk") {
    const added = await request("add-member", member);
    return toast(t("member.added", added), { action: undoing(added.change) });
  }
  const { signal } = closing;
  const enrolment = { ...member, force: fields.force.checked, replace_oldest: fields.replace_oldest.checked };
  if (method !== "files") showParts(["listening"]);
  if (method === "room") {
    fields.cancel.focus();
    fields.go.textContent = t("listen.listening");
    const { sender } = fields.sender.selectedOptions[0].dataset;
    return toastEnrolment(await recordInRoom({ ...enrolment, sender }, fields.room.selectedOptions[0], signal));
  }
  const files = method === "files" ? [...fields.files.files] : await recordHere(fields.go, signal);
  Object.assign(fields.go, { textContent: t("listen.learning"), disabled: true });
  fields.cancel.focus();
  toastEnrolment(await runJob("enroll", enrolment, files, { signal }));
}

for (const radio of fields.method) radio.onchange = showForm;
fields.room.onchange = offerSenders;
fields.cancel.onclick = () => dialog.close();
onClosed(dialog, () => closing.abort());

form.onsubmit = async (event) => {
  event.preventDefault();
  const { signal } = closing;
  formError(form);
  fields.go.disabled = true;
  try {
    await task.run();
    if (!signal.aborted) dialog.close();
  } catch (error) {
    if (error.name === "AbortError") return;
    if (signal.aborted) return toast(error.message, { stay: true });
    // What overrides a refusal is offered only once the user has read that refusal.
    task.parts.push({ other_voice: "force", member_full: "replace_oldest" }[error.values?.reason]);
    showForm();
    formError(form, error);
    fields.go.focus();
  }
};
