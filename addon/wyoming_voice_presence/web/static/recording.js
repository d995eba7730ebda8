// Prompting someone through five sentences, in a room or at this device.

import { Refusal } from "./api.js";
import { $, pause, setText } from "./dom.js";
import { runJob } from "./jobs.js";
import { sentences, t } from "./texts.js";

// A satellite takes the sentences for commands, so none of them may ask for anything to be done.
const SENTENCES = 5;
const ROOM_SECONDS = 120;
const SHORTEST_SENTENCE_MS = 1000;

/** Browsers give a page the microphone only over HTTPS, or on localhost. */
export const canRecordHere = Boolean(navigator.mediaDevices && window.MediaRecorder);

function prompt(heard, status, timeLeft = "") {
  setText($("#prompt"), t(heard < SENTENCES ? `sentence.${heard + 1}` : "listen.thanks"));
  setText($("#prompt-status"), status);
  setText($("#time-left"), timeLeft);
  Object.assign($(".listening progress"), { max: SENTENCES, value: heard });
}

/** Enrol a member from a room, which is an <option>. Aborting the signal enrols nothing. */
export function recordInRoom(member, room, signal) {
  const endsAt = performance.now() + 1000 * ROOM_SECONDS;
  let latest = { heard: 0 };

  function onProgress(progress, { offline }) {
    latest = progress ?? latest;
    const { heard, wanted, skipped, seemed } = latest;
    const why = seemed ? "seemed" : skipped === "other_voice" ? skipped : "too_short";
    const status = wanted ? sentences(t("listen.heard", latest), skipped && t(`listen.${why}`, latest)) : t("listen.starting");
    const seconds = Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    prompt(heard, offline ? t("status.down") : status, t("listen.time_left", { time }));
  }

  $("#prompt-hint").textContent = t("listen.room", { room: room.text });
  onProgress(latest, {});
  const fields = { ...member, room: room.value, utterances: SENTENCES, timeout_seconds: ROOM_SECONDS };
  return runJob("enroll-room", fields, [], { signal, onProgress });
}

/** Record one file for each sentence. The button moves on to the next. */
export async function recordHere(button, signal) {
  $("#prompt-hint").textContent = t("listen.device");
  prompt(0, t("listen.waiting"));
  const untouched = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio: untouched }).catch(() => {
    throw new Refusal({ code: "no_microphone" });
  });
  const files = [];
  try {
    for (let number = 1; number <= SENTENCES; number++) {
      signal.throwIfAborted();
      const recorder = new MediaRecorder(stream);
      const recorded = new Promise((resolve) => (recorder.ondataavailable = ({ data }) => resolve(data)));
      recorder.start();
      prompt(number - 1, t("listen.recording", { number, count: SENTENCES }));
      button.textContent = t(number < SENTENCES ? "listen.next" : "listen.finish");
      await pause(SHORTEST_SENTENCE_MS);
      signal.throwIfAborted();
      await pressed(button, signal);
      recorder.stop();
      files.push(new File([await recorded], t("listen.sentence", { number })));
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
  prompt(SENTENCES, "");
  return files;
}

function pressed(button, signal) {
  button.disabled = false;
  button.focus();
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    button.addEventListener("click", (event) => {
      event.preventDefault();
      button.disabled = true;
      resolve();
    }, { once: true, signal });
  });
}
