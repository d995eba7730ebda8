// Requests that take a while. They ride out a network drop, and so does cancelling them.

import { call, get, post, Refusal, request } from "./api.js";
import { pause } from "./dom.js";
import { reporting, toast } from "./feedback.js";
import { t } from "./texts.js";

const POLL_MS = 300;
// The add-on's limit. It hangs up on a larger upload, which a browser takes for a network drop.
const UPLOAD_MIB = 64;

/** Return a request's result. After an abort nothing is changed, however far the request had come. */
export async function runJob(type, fields, files, { signal, onProgress = () => {} }) {
  if (files.reduce((bytes, { size }) => bytes + size, 0) > UPLOAD_MIB * 2 ** 20) {
    throw new Refusal({ code: "too_large", values: { limit: UPLOAD_MIB } });
  }
  // The page names the job, so that a Cancel can overtake the upload.
  const id = [...crypto.getRandomValues(new Uint8Array(12))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const path = `jobs/${id}`;
  const cancel = reporting(() => abandon(path));
  const leave = () => call(path, { method: "DELETE", keepalive: true }).catch(() => {});
  signal.throwIfAborted();
  signal.addEventListener("abort", cancel);
  addEventListener("pagehide", leave);
  try {
    await post(`${path}/${type}`, fields, files, { signal }).catch(unlessUnreachable);
    for (;;) {
      const state = await get(path).catch(unlessUnreachable);
      signal.throwIfAborted();
      if (state?.result) return state.result;
      if (state?.error) throw new Refusal(state.error);
      onProgress(state?.progress, { offline: !state });
      await pause(POLL_MS);
    }
  } finally {
    signal.removeEventListener("abort", cancel);
    removeEventListener("pagehide", leave);
  }
}

/** Cancel a job, and take its change back if that was made before the Cancel arrived. */
async function abandon(path) {
  toast(t("job.cancelling"), { stay: true });
  const { result } = await insist(() => get(path, { method: "DELETE" }));
  if (result?.change) await insist(() => request("undo", { change: result.change }));
  toast(t("job.cancelled"));
}

async function insist(ask) {
  for (;;) {
    const answer = await ask().catch(unlessUnreachable);
    if (answer) return answer;
    await pause(POLL_MS);
  }
}

function unlessUnreachable(error) {
  if (error.code !== "unreachable") throw error;
}
