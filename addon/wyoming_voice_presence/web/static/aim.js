// A tap must go to the row that it was aimed at, on a page whose rows come and go by themselves.

import { reporting, toast } from "./feedback.js";
import { t } from "./texts.js";

// About the time from deciding on a tap to making it.
const AIMING_MS = 700;

const movedAt = new WeakMap();

/** Run code that draws, and note which rows it moved. */
export function watchingRows(draw) {
  const place = (row) => row.getBoundingClientRect();
  const before = [...document.querySelectorAll(".aimed > li")].map((row) => [row, place(row)]);
  draw();
  for (const [row, { top, left }] of before.filter(([each]) => each.isConnected)) {
    if (Math.hypot(place(row).top - top, place(row).left - left) > 1) movedAt.set(row.parentElement, performance.now());
  }
}

/** Wrap a handler in such a row, so that a click counts only if its list stood still. Keys need no aim. */
export const aimed = (handler) => reporting(({ detail, target }) => {
  const stillMs = performance.now() - (movedAt.get(target.closest(".aimed")) ?? -Infinity);
  if (detail > 0 && stillMs < AIMING_MS) return toast(t("heard.moved"));
  return detail > 1 || handler();
});
