// Labelling an utterance, and reporting what an enrolment learned.

import { request } from "./api.js";
import { CLASSES } from "./dom.js";
import { confirm, toast } from "./feedback.js";
import { undoing } from "./history.js";
import { samples, sentences, t } from "./texts.js";

const SKIPS_TOLD = 3;

/** Say whose an utterance was. */
export async function label({ id, verdict }, member, { isNew = false } = {}) {
  const result = await teach("correct", { utterance_id: id }, verdict, member, isNew);
  if (result && isNew) toastEnrolment(result);
  else if (result) toast(t("heard.learned", result), { action: undoing(result.change) });
}

/** Say whose a recurring voice is. The add-on has weighed its own suggestion, so that needs no second tap. */
export async function nameVoice(voice, member, { isNew = false } = {}) {
  const sounded = member.id && member.id === voice.suggestion ? {} : { speaker_class: voice.speaker_class };
  const result = await teach("answer-voice", { voice: voice.id, answer: "member" }, sounded, member, isNew);
  if (result) toast(t("voice.done_member", result), { action: undoing(result.change) });
}

/** Make a request that gives speech to a member, asking first if it surely sounded like somebody else. */
async function teach(type, subject, sounded, { name: member, speaker_class: speakerClass }, isNew) {
  const fields = { ...subject, member, speaker_class: isNew ? speakerClass : null };
  const insists = (seemed, seemedClass) =>
    confirm(t("label.title", { member }), [
      seemed ? t("label.seemed", { seemed }) : t(`label.seemed_${seemedClass}`),
      t(speakerClass === "child" ? "label.effect" : "label.effect_adult", { member }),
    ], t("label.yes"));
  const replaces = () => confirm(t("label.full_title"), [t("label.full", { member })], t("label.replace"));

  const otherClass = CLASSES.includes(sounded.speaker_class) && sounded.speaker_class !== speakerClass;
  if (sounded.member ? sounded.member !== member : otherClass) {
    fields.force = await insists(sounded.member, sounded.speaker_class);
    if (!fields.force) return;
  }
  for (;;) {
    try {
      return await request(type, fields);
    } catch (error) {
      if (error.code === "other_voice" && !fields.force) {
        if (!(fields.force = await insists(error.values.seemed, "child"))) return;
      } else if (error.code === "member_full" && !fields.replace_oldest) {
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
