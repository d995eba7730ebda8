// What stands between the household and good names: damaged files, the engine and the speaker model.

import { request } from "./api.js";
import { $, h, icon } from "./dom.js";
import { confirm, reporting } from "./feedback.js";
import { sentences, t } from "./texts.js";

const DISCARDS = { damaged: ["damaged_index", "set_aside"], unlisted: ["unlisted_clips"] };

export function showProblems({ problem_codes: problems }, setup) {
  const lines = problems.map(({ code, values }) => t(`problem.${code}`, { ...values, file: values.path?.split("/").at(-1) }));
  $("#problems").hidden = !problems.length;
  $("#problems ul").replaceChildren(...[...new Set(lines)].map((line) => h("li", {}, line)));
  for (const [name, codes] of Object.entries(DISCARDS)) {
    $(`#discard-${name}`).hidden = !problems.some(({ code }) => codes.includes(code));
  }

  const note = namesNote(setup);
  $("#names").hidden = !note;
  $("#names").classList.toggle("error", setup.speaker_model.state === "failed");
  $("#names").replaceChildren(icon("hint"), note);
}

function namesNote({ engine, ingress, speaker_model: { state, error } }) {
  if (engine === "two_step") return t("household.no_names");
  if (state === "failed") return sentences(t("household.model_failed"), error);
  const how = t(ingress ? "household.model_how_addon" : "household.model_how");
  return state === "off" ? sentences(t("household.model_off"), how) : "";
}

for (const name of Object.keys(DISCARDS)) {
  $(`#discard-${name}`).onclick = reporting(async () => {
    const sure = await confirm(t(`discard.${name}_title`), [t(`discard.${name}_text`)], t("discard.yes"));
    if (sure) await request(`discard-${name}`);
  });
}
