// "Who was that?" It is about the utterance that was the last when it opened, whatever is said since.

import { avatar, element, icon } from "./elements.js";
import { relative, say } from "./texts.js";
import { spokenAt } from "./tile.js";

const NOT_MEMBERS = { guest: "mdi:account-outline", media: "mdi:television-classic", assistant: "mdi:robot-outline" };

/** Return a dialog that asks about a room's last utterance, and removes itself when it closes. */
export function question(hass, feed, room) {
  const { utterance } = room;
  const text = (key, values) => say(hass.language, key, values);
  const choices = element("fieldset", { class: "choices" });

  async function answer(service, data, message) {
    choices.disabled = true;
    try {
      const { response } = await hass.callService("voice_presence", service, data, undefined, true, true);
      const undo = () => hass.callService("voice_presence", "undo", { change: response.change });
      const action = response.change && { text: text("undo"), action: undo };
      const detail = { message, action, duration: 10_000 };
      dialog.dispatchEvent(new CustomEvent("hass-notification", { detail, bubbles: true, composed: true }));
    } catch {
      // Home Assistant shows the refusal, in the user's language, once the dialog is out of its way.
    }
    dialog.close();
  }

  for (const member of feed.home.members) {
    const data = { name: member.name, utterance_id: utterance.id };
    const onclick = () => answer("correct", data, text("that_was", { name: member.name }));
    choices.append(element("button", { onclick }, avatar(hass, member), element("span", { class: "name" }, member.name)));
  }
  for (const [kind, sign] of utterance.voice ? Object.entries(NOT_MEMBERS) : []) {
    const onclick = () => answer("answer_voice", { voice: utterance.voice, answer: kind }, text("noted"));
    const face = element("span", { class: "avatar guest" }, icon(sign));
    choices.append(element("button", { onclick }, face, element("span", {}, text(kind))));
  }

  const takenFor = feed.home.members.find((member) => member.id === utterance.member_id);
  const heard = text("heard_as", {
    who: takenFor?.name ?? text(utterance.speaker_class),
    room: room.name,
    when: relative(hass.language, Math.min(spokenAt(hass, room) - feed.now, 0)),
  });
  const cancel = element("button", { class: "ask", autofocus: "", onclick: () => dialog.close() }, text("cancel"));
  const dialog = element(
    "dialog",
    { "aria-label": text("who_was_that"), closedby: "any", onclose: () => dialog.remove() },
    element("h2", {}, text("who_was_that")),
    element("p", {}, heard),
    choices,
    element("footer", {}, cancel),
  );
  return dialog;
}
