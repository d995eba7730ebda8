// Undo and redo. Each names the change that it means, and says what that does.

import { request } from "./api.js";
import { $, h, icon, once } from "./dom.js";
import { confirm, reporting, toast } from "./feedback.js";
import { samples, sentences, t } from "./texts.js";

const OPPOSITE = { undo: "redo", redo: "undo" };

export function showHistory(household) {
  for (const verb of ["undo", "redo"]) {
    const change = household[`${verb}_change`];
    const button = $(`#${verb}`);
    button.hidden = !change;
    if (!change) continue;
    const name = t(`change.${change.kind}`, change.values);
    button.replaceChildren(icon(verb), h("span", {}, t(`${verb}.label`, { change: name })));
    button.onclick = once(reporting(async () => {
      const paragraphs = [...change.effects.map(describe), t(`${verb}.reversible`)];
      if (await confirm(t(`${verb}.title`, { change: name }), paragraphs, t(verb))) await reverse(verb, change.id);
    }));
  }
}

/** Return a toast's action that takes back one change, if there was one. */
export const undoing = (change, verb = "undo") => change && { label: t(verb), run: () => reverse(verb, change) };

async function reverse(verb, change) {
  const { kind, values, effects } = await request(verb, { change });
  const done = t(`${verb}.done`, { change: t(`change.${kind}`, values) });
  toast(sentences(done, effects.map(describe)), { action: undoing(change, OPPOSITE[verb]) });
}

function describe({ member, joins, leaves, samples_added: added, samples_removed: removed, ...details }) {
  const { name, speaker_class: speakerClass, person } = details;
  return sentences(
    !added && !removed && (leaves || joins) && t(leaves ? "effect.leaves_alone" : "effect.joins_alone", { member }),
    removed > 0 && t(leaves ? "effect.leaves" : "effect.removed", { member, samples: samples(removed) }),
    added > 0 && t(joins ? "effect.joins" : "effect.added", { member, samples: samples(added) }),
    details.voices_removed > 0 && t("effect.voices_removed", { member }),
    details.voices_added > 0 && t("effect.voices_added", { member }),
    name && t("effect.name", { member, name }),
    speakerClass && t(`effect.${speakerClass}`, { member }),
    person !== null && t(person ? "effect.person" : "effect.no_person", { member, person }),
  );
}
