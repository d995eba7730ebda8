// Telling the user what happened, and asking before what is hard to take back.

import { $, h, iconButton, once } from "./dom.js";
import { t } from "./texts.js";

const TOAST_MS = 10_000;

let timer;

/** Show a message, with an optional action: { label, run }. */
export function toast(text, { action, stay = false } = {}) {
  const clear = () => $("#toast").replaceChildren();
  const buttons = action ? [h("button", { onclick: once(reporting(action.run)) }, action.label)] : [];
  $("#toast").replaceChildren(h("p", {}, text), ...buttons, iconButton("close", t("dismiss"), once(clear)));
  clearTimeout(timer);
  if (!stay) timer = setTimeout(clear, TOAST_MS);
}

/** Wrap a handler so that its failure is shown. */
export const reporting = (handler) => async (event) => {
  try {
    await handler(event);
  } catch (error) {
    if (error.name !== "AbortError") toast(error.message, { stay: true });
  }
};

/** A close event comes late. One that finds the dialog open again is of the time before. */
export function onClosed(dialog, handler) {
  dialog.onclose = () => dialog.open || handler();
}

export function confirm(title, paragraphs, action) {
  const dialog = $("#confirm");
  $("h2", dialog).textContent = title;
  $(".paragraphs", dialog).replaceChildren(...paragraphs.map((text) => h("p", {}, text)));
  $(".danger", dialog).textContent = action;
  // The second half of a double click must not answer the question that the first half asked.
  dialog.onclick = (event) => event.detail < 2;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => onClosed(dialog, () => resolve(dialog.returnValue === "yes")));
}

/** Show an error inside a form, or with no error hide the last one. */
export function formError(form, error) {
  Object.assign($("[role=alert]", form), { hidden: !error, textContent: error?.message ?? "" });
}
