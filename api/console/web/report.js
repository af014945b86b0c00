// What a calibration found.

import { download } from "./api.js";
import { button, card, facts, h, notice, svg } from "./dom.js";
import { capitalised, when } from "./words.js";

/** @import {Fit, Run, Screen} from "./types.js" */

const MAGNIFIED = 50;

const mm = (/** @type {number} */ length) => `${length.toFixed(2)} mm`;

/** @param {Screen} screen @param {NonNullable<Run["misses"]>} misses */
function errorMap({ width, height, cornerRadius }, misses) {
  const drawn = misses.map(({ aim, landed, mm: miss, fresh }) => svg("g", { class: fresh ? "fresh" : "fitted" }, svg("title", {}, mm(miss)),
    svg("circle", { cx: aim.x, cy: aim.y, r: Math.max(width, height) / 100 }),
    svg("line", { x1: aim.x, y1: aim.y, x2: aim.x + (landed.x - aim.x) * MAGNIFIED, y2: aim.y + (landed.y - aim.y) * MAGNIFIED })));
  return svg("svg", { class: "error-map", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Each tap’s miss, at its place on the screen" },
    svg("rect", { width, height, rx: cornerRadius }), ...drawn);
}

/** @param {Run} run */
export function reportCard({ state, error, notes = [], seconds, boundMm, screen, misses = [] }) {
  const fresh = misses.filter((miss) => miss.fresh).map((miss) => miss.mm);
  const element = card(`Calibration ${state}`, h("div", { class: "report" },
    screen && misses.length > 0 && errorMap(screen, misses),
    h("div", { class: "stack" },
      error && h("p", {}, capitalised(error.replace(/\.?$/, ".")), " The earlier calibration stays in force."),
      facts([
        ["Took", !!seconds && `${seconds.toFixed(1)} s`],
        ["Points", misses.length > 0 && `${misses.length - fresh.length} fitted, ${fresh.length} fresh`],
        ["Worst fresh miss", fresh.length > 0 && `${mm(Math.max(...fresh))}, of ${mm(boundMm ?? 0)} allowed`],
      ]),
      misses.length > 0 && h("p", { class: "muted small" }, `Misses are drawn ${MAGNIFIED} times their size. Grey points were fitted, and blue ones checked the fit.`),
      ...notes.map((note) => h("p", { class: "small" }, note)))));
  element.dataset.tone = state === "passed" ? "good" : "bad";
  element.role = "status";
  return element;
}

/** @param {Fit} fit @param {string} reportPath @param {AbortSignal} signal */
export function inForceCard(fit, reportPath, signal) {
  const said = notice();
  // The report is a rig's own HTML, so it is saved, and never shown in this origin.
  async function save() {
    const { blob } = await download(reportPath, signal);
    const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
    h("a", { href, download: "calibration.html" }).click();
    URL.revokeObjectURL(href);
  }
  return card("In force",
    facts([
      ["Made", fit.createdAt && when(fit.createdAt)],
      ["Screen", `${fit.screen.width} × ${fit.screen.height} px`],
      ["Error", `${mm(fit.meanMm)} on average, ${mm(fit.worstMm)} at worst`],
      ["Camera", `${fit.cameraDelayMs} ms late`],
    ]),
    h("div", { class: "row" }, button("Save the latest report", () => save().catch(said.fail))), said.element);
}
