// Labelling an utterance, and reporting what an enrolment learned.

import { request } from "./api.js";
import { CLASSES } from "./dom.js";
import { confirm, toast } from "./feedback.js";
import { undoing } from "./history.js";
import { samples, sentences, t } from "./texts.js";

const SKIPS_TOLD = 3;

/** Say whose an utterance was. If it surely sounded like somebody else, ask first. */
export async function label({ id, verdict }, { name: member, speaker_class: speakerClass }, { isNew = false } = {}) {
  const fields = { member, utterance_id: id, speaker_class: isNew ? speakerClass : null };
  const insists = (seemed, seemedClass) =>
    confirm(t("label.title", { member }), [
      seemed ? t("label.seemed", { seemed }) : t(`label.seemed_${seemedClass}`),
      t(speakerClass === "child" ? "label.effect" : "label.effect_adult", { member }),
    ], t("label.yes"));
  const replaces = () => confirm(t("label.full_title"), [t("label.full", { member })], t("label.replace"));

  const otherClass = CLASSES.includes(verdict.speaker_class) && verdict.speaker_class !== speakerClass;
  if (verdict.member ? verdict.member !== member : otherClass) {
    fields.force = await insists(verdict.member, verdict.speaker_class);
    if (!fields.force) return;
  }
  for (;;) {
    try {
      const result = await request("correct", fields);
      return isNew ? toastEnrolment(result) : toast(t("heard.learned", result), { action: undoing(result.change) });
    } catch (error) {
      if (error.code === "other_voice") {
        if (!(fields.force = await insists(error.values.seemed, "child"))) return;
      } else if (error.code === "member_full") {
        if (!(fields.replace_oldest = await replaces())) return;
      } else throw error;
    }
  }
}

export function toastEnrolment({ member, change, added, displaced, skipped, ...hints }) {
  const untold = skipped.length - SKIPS_TOLD;
  const warnings = sentences(
    displaced > 0 && t("enrolled.displaced", { samples: samples(displaced) }),
    skipped.slice(0, SKIPS_TOLD).map((skip) => t(`skipped.${skip.seemed ? "seemed" : skip.reason}`, skip)),
    untold > 0 && t("enrolled.more_skipped", { count: untold }),
    hints.timed_out && t("enrolled.timed_out"),
    hints.sounds_like && t("enrolled.sounds_like", { other: hints.sounds_like }),
    hints.sounds_like_child && t("enrolled.sounds_like_child"),
  );
  const outcome = added ? t("enrolled.added", { member, samples: samples(added) }) : t("enrolled.nothing", { member });
  const text = sentences(outcome, warnings, hints.needs_samples && t("enrolled.needs_samples"));
  toast(text, { action: undoing(change), stay: Boolean(warnings) });
}
