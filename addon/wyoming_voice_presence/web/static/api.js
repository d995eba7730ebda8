// Talking to the add-on. Addresses are relative, so the page works under any path prefix.

import { canWord, t } from "./texts.js";

const TIMEOUT_MS = 10_000;
// What a proxy such as ingress answers while the add-on is away.
const GATEWAY_STATUSES = [502, 503, 504];

/** A failure, worded from its code and values. For one that has no wording, the add-on's text stands. */
export class Refusal extends Error {
  constructor({ code, values = {}, text = code }) {
    const variants = [values.seemed && "seemed", values.reason, values.clash].filter(Boolean);
    const keys = [...variants.map((variant) => `error.${code}.${variant}`), `error.${code}`];
    const key = keys.find((each) => canWord(each, values));
    super(key ? t(key, values) : text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : "."));
    Object.assign(this, { code, values });
  }
}

export const setToken = (token) => sessionStorage.setItem("voice-presence-token", token);

export const hasToken = () => Boolean(sessionStorage.getItem("voice-presence-token"));

/** Return the add-on's answer, read as "json" or as a "blob". */
export async function call(path, { as = "json", ...options } = {}) {
  const token = encodeURIComponent(sessionStorage.getItem("voice-presence-token") ?? "");
  let response;
  try {
    response = await fetch(`api/${path}`, { ...options, headers: { "X-Voice-Presence-Token": token || "-" } });
    if (response.ok) return await response[as]();
  } catch (error) {
    throw error.name === "AbortError" ? error : new Refusal({ code: "unreachable" });
  }
  const { status } = response;
  const fallback = { code: GATEWAY_STATUSES.includes(status) ? "unreachable" : "http", values: { status } };
  throw new Refusal(await response.json().then((error) => (error.code ? error : fallback), () => fallback));
}

export const get = (path, options) => call(path, { signal: AbortSignal.timeout(TIMEOUT_MS), ...options });

export function post(path, fields = {}, files = [], options = {}) {
  const body = new FormData();
  body.append("fields", JSON.stringify(fields));
  for (const file of files) body.append("file", file);
  return call(path, { method: "POST", body, ...options });
}

/** Make one of the protocol's requests. */
export const request = (type, fields) => post(`requests/${type}`, fields);
