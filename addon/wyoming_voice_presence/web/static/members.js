// The household: its members, and export and import.

import { post, request } from "./api.js";
import { $, h, icon, iconButton, initial, sync, tile } from "./dom.js";
import { confirm, reporting, toast } from "./feedback.js";
import { showHistory, undoing } from "./history.js";
import { runJob } from "./jobs.js";
import { addMember, addSamples, editMember } from "./member-dialog.js";
import { pitchCurves } from "./plots.js";
import { showProblems } from "./problems.js";
import { drawSample, stopIfGone } from "./samples.js";
import { samples, sentences, t } from "./texts.js";

export function showHousehold(household, recognition, setup) {
  const members = household.members.map((member) => ({ ...member, ...recognition.find(({ member_id: id }) => id === member.id) }));
  sync($("#members"), members, (member) => drawMember(member, setup));
  stopIfGone();
  showHistory(household);
  showProblems(household, setup);
  $("#export").disabled = !household.members.length;
}

function drawMember(member, setup) {
  const { name, speaker_class: speakerClass } = member;
  const speech = member.has_voice && t("member.speech", { seconds: Math.round(member.speech_seconds) });
  const heard = member.named + member.missed;
  const facts = [t(`class.${speakerClass}`), speech, member.person];
  const hint = (text) => h("p", { class: "alert" }, icon("hint"), text);
  return h("li", { "data-class": speakerClass },
    tile(initial(name), name, facts.filter(Boolean).join(" · "),
      iconButton("add", t("member.add_samples", { member: name }), () => addSamples(member)),
      iconButton("edit", t("member.edit", { member: name }), () => editMember(member)),
      iconButton("delete", t("forget.label", { member: name }), reporting(() => forget(name)))),
    member.curve && pitchCurves(member.curve, setup),
    member.sounds_like && hint(t("member.confused", { other: member.sounds_like })),
    member.sounds_like_child && hint(t("member.sounds_like_child")),
    member.fading && hint(t("member.fading")),
    member.samples.some((sample) => sample.fits_badly) && hint(t("member.misfit")),
    member.has_voice ? member.needs_samples && hint(t("member.needs_samples")) : h("p", { class: "quiet" }, t("member.no_voice")),
    (heard > 0 || member.learned > 0) && h("div", { class: "learning" },
      h("p", { class: "quiet" }, [
        heard > 0 && t("member.recognised", { named: member.named, heard }),
        member.learned > 0 && t("member.learned", { count: member.learned }),
      ].filter(Boolean).join("\n")),
      member.learned > 0 && h("button", { "aria-label": t("reset.label", { member: name }), onclick: reporting(() => reset(name)) }, t("reset"))),
    member.samples.length > 0 && h("details", {},
      h("summary", {}, samples(member.samples.length)),
      h("ul", { class: "samples" }, member.samples.map((sample, index) => drawSample(name, sample, index + 1)))));
}

async function forget(member) {
  const warnings = [t("forget.samples"), t("forget.history"), t("forget.backups")];
  if (!(await confirm(t("forget.title", { member }), warnings, t("forget.yes")))) return;
  await request("forget", { member });
  toast(t("forget.done", { member }));
  $("#add-member").focus();
}

async function reset(member) {
  if (!(await confirm(t("reset.title", { member }), [t("reset.text")], t("reset")))) return;
  await request("reset-learning", { member });
  toast(t("reset.done", { member }));
}

$("#add-member").onclick = addMember;
$("#import").onclick = () => $("#import-file").click();

$("#import-file").onchange = reporting(async ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (!files.length) return;
  const job = new AbortController();
  toast(t("import.running"), { stay: true, action: { label: t("cancel"), run: () => job.abort() } });
  const { change, joined, added, left_out: leftOut } = await runJob("import", {}, files, job);
  const report = sentences(
    change ? t("import.added", { samples: samples(added) }) : t("import.nothing"),
    joined.length > 0 && t("import.joined", { members: joined.join(", ") }),
    leftOut > 0 && t("import.left_out", { samples: samples(leftOut) }),
  );
  toast(report, { action: undoing(change), stay: leftOut > 0 });
});

$("#export").onclick = reporting(async () => {
  const href = URL.createObjectURL(await post("requests/export", {}, [], { as: "blob" }));
  h("a", { href, download: "voice-presence-household.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  toast(t("export.done"));
});
