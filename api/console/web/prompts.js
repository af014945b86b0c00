// What a calibration asks of a person.

import { button, fill, h, notice } from "./dom.js";
import { fetchPicture } from "./pictures.js";
import { pins } from "./pins.js";

/** @import {Ask} from "./calibration.js" */
/** @import {Point, Prompt} from "./types.js" */

const QUESTIONS = {
  open_page: "Open this page on the phone, lay the phone on the bed, and take your hands away.",
  clear: "Have the device show something bright and still. Move the arm until neither it nor its shadow is on the screen.",
  outline: "Drag each number onto its corner of the screen, where the sides would meet. 1 is the top left, and 2 the top right.",
  point: "Jog the tip over the place that the cross marks. You may first drag the cross onto something that you can recognise.",
};

/** @param {(byMm: Point) => void} jog */
function jogPad(jog) {
  const step = h("select", {}, ...[20, 5, 1, 0.2].map((mm) => h("option", { value: mm, selected: mm === 5 }, `${mm} mm`)));
  const way = (/** @type {string} */ label, /** @type {number} */ x, /** @type {number} */ y) =>
    button(label, () => jog({ x: x * Number(step.value), y: y * Number(step.value) }));
  return h("div", { class: "row wrap jogs" }, h("label", {}, "Step", step), way("X −", -1, 0), way("X +", 1, 0), way("Y −", 0, -1), way("Y +", 0, 1));
}

/** @param {Prompt} prompt @param {string} picturePath @param {AbortSignal} signal @param {Ask} ask */
export function promptPanel(prompt, picturePath, signal, ask) {
  const { kind, id: promptId } = prompt;
  const said = notice();
  const figure = h("div", { class: `picture ${kind}` });
  const points = prompt.corners ?? (prompt.at ? [prompt.at] : []);
  let redraw = () => {};
  if (kind !== "clear") {
    fetchPicture(picturePath, signal, kind === "open_page" ? "A QR code of the page’s address" : "The camera’s picture").then((canvas) => {
      const marks = pins(points, canvas);
      redraw = marks.redraw;
      fill(figure, canvas, marks.element);
    }, said.fail);
  }
  const turn = () => {
    points.push(...points.splice(0, 1));
    redraw();
  };
  const next = () => ask({ do: "next", promptId, corners: prompt.corners, at: prompt.at && points[0] });

  return {
    element: h("div", { class: "stack prompt", "data-kind": kind },
      h("p", {}, !!prompt.number && h("strong", {}, `Point ${prompt.number} of ${prompt.of}. `), QUESTIONS[kind]),
      ...(prompt.urls ?? []).map((url) => h("code", {}, url)),
      prompt.headMm && jogPad((byMm) => ask({ do: "jog", promptId, byMm })),
      said.element,
      kind !== "open_page" && h("div", { class: "row wrap" },
        button("Next", next, { class: "primary" }),
        kind === "outline" && button("Turn the numbers", turn),
        kind === "point" && button("Tap here for real", () => ask({ do: "press", promptId }))),
      kind !== "clear" && figure),
    /** @param {Prompt} now */
    update({ headMm, busy, problem }) {
      if (problem) said.say(problem, "bad");
      else if (headMm) said.say(busy ? "Moving…" : `The head is at X ${headMm.x.toFixed(2)}, Y ${headMm.y.toFixed(2)}.`);
    },
  };
}
