// Pitch plots. Each is drawn in a unit box that stretches to fit, with its labels as HTML on top.

import { h, svg } from "./dom.js";
import { t } from "./texts.js";

const [LOW_HZ, HIGH_HZ] = [65, 520];

const place = (hz) => Math.min(1, Math.max(0, Math.log(hz / LOW_HZ) / Math.log(HIGH_HZ / LOW_HZ)));
const point = (x, y) => `${x.toFixed(4)} ${(1 - y).toFixed(4)}`;
const path = (kind, d, attributes) => svg("path", { class: kind, d, ...attributes });

const plot = (kind, description, paths, labels) =>
  h("div", { class: `plot ${kind}`, role: "img", "aria-label": description },
    svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, paths), labels);

/** Draw pitch over time. The trace is null where the voice has no pitch. */
export function pitchTrace(traceHz, medianHz) {
  const ticks = [100, 200, 400];
  const line = traceHz.map((hz, index) => {
    if (!hz) return "";
    const joined = Math.abs(Math.log2(hz / traceHz[index - 1])) < 0.3;
    return `${joined ? "L" : "M"}${point(index / traceHz.length, place(hz))}`;
  });
  return plot(
    "trace",
    medianHz ? t("heard.pitch", { hertz: Math.round(medianHz) }) : t("heard.no_pitch"),
    [path("grid", ticks.map((hz) => `M${point(0, place(hz))}H1`).join("")), path("line", line.join(""))],
    ticks.map((hz) => h("span", { style: { top: `${100 * (1 - place(hz))}%` } }, t("hertz", { hertz: hz }))),
  );
}

/** Draw how a member's pitch is spread, over the usual spread of each class. */
export function pitchCurves(own, { curve_hz: hz, class_curves: classes }) {
  const ticks = [100, 150, 200, 300, 400];
  const outline = (curve, top) => hz.map((each, index) => point(place(each), curve[index] / top)).join("L");
  const peakHz = (curve) => hz[curve.indexOf(Math.max(...curve))];
  const left = (each) => ({ left: `${100 * place(each)}%` });
  const typicalTop = 1.25 * Math.max(...Object.values(classes).flat());
  const top = Math.max(typicalTop, ...own);
  return plot(
    "curves",
    t("member.pitch", { hertz: Math.round(peakHz(own)) }),
    [
      path("grid", "M0 1H1"),
      ...Object.entries(classes).map(([name, curve]) =>
        path("typical", `M${outline(curve, typicalTop)}`, { "data-class": name })),
      path("line own", `M0 1L${outline(own, top)}L1 1`),
    ],
    [
      ...ticks.map((each) => h("span", { style: left(each) }, t("hertz", { hertz: each }))),
      ...Object.entries(classes).map(([name, curve]) =>
        h("span", {
          "data-class": name,
          style: { ...left(peakHz(curve)), translate: { female: "-85%", child: "-15%" }[name] ?? "" },
        }, t(`class.${name}`))),
    ],
  );
}
