// Calibrates a running rig.

import { get, phonePath, post } from "./api.js";
import { button, card, form, h, mirror, notice } from "./dom.js";
import { liveView } from "./live.js";
import { poll } from "./poll.js";
import { promptPanel } from "./prompts.js";
import { inForceCard, reportCard } from "./report.js";
import { rigHeader } from "./rig.js";
import { sentence } from "./words.js";

/** @import {Calibration, Fit, Prompt, Run, Screen, Visit} from "./types.js" */
/** @typedef {(request: Record<string, unknown>) => Promise<void>} Ask */

/** @param {Screen} screen @param {Ask} ask */
function startCard(screen, ask) {
  const side = (/** @type {number} */ value) => h("input", { type: "number", min: 1, max: 8192, required: true, value });
  const [width, height] = [side(screen.width), side(screen.height)];
  return card("Calibrate again",
    h("p", { class: "muted" }, "The rig takes no actions meanwhile. It keeps its calibration unless the new one passes."),
    h("div", { class: "choices" },
      h("div", { class: "stack" }, h("h3", {}, "Hands-free"), h("p", {}, "The phone opens a page, and the stylus taps it."),
        button("Start hands-free", () => ask({ do: "hands_free" }), { class: "primary" })),
      form(() => ask({ do: "guided", screen: { width: width.valueAsNumber, height: height.valueAsNumber } }), { class: "stack" },
        h("h3", {}, "Guided"), h("p", {}, "For a device with no browser. You outline its screen, and jog the tip onto five points."),
        h("div", { class: "row" }, h("label", {}, "Width, px", width), h("label", {}, "Height, px", height)),
        h("button", {}, "Start guided"))));
}

/** @param {Visit} visit @param {string} id */
export function calibrationPage(visit, id) {
  const { signal } = visit;
  const path = phonePath(id, "/calibration");
  const [said, unreachable] = [notice(), notice()];
  const stage = h("p", { role: "status" });
  const bar = h("progress", { max: 1, "aria-label": "Progress" });
  const [starting, asking, ended, inForce] = [1, 2, 3, 4].map(() => h("div", { class: "slot" }));
  /** @type {Ask} */
  const ask = (body) => post(path, { body }).then(() => said.say(""), said.fail).then(() => refresh());
  const progress = card("Calibrating", stage, bar, asking, h("div", { class: "row" }, button("Cancel", () => ask({ do: "cancel" }))));
  progress.hidden = true;

  /** @type {ReturnType<promptPanel> | undefined} */
  let panel;
  const showPrompt = mirror(asking, (/** @type {Prompt} */ prompt) => (panel = promptPanel(prompt, `${path}/picture`, signal, ask)).element, (prompt) => prompt.id);
  const showStart = mirror(starting, (/** @type {Screen} */ screen) => startCard(screen, ask));
  const showReport = mirror(ended, (/** @type {Run} */ run) => reportCard(run));
  const showFit = mirror(inForce, (/** @type {Fit} */ fit) => inForceCard(fit, `${path}/report`, signal));

  const refresh = poll(signal, 300, async () => {
    /** @type {Calibration} */
    const { inForce: fit, run } = await get(path, signal);
    const running = run?.state === "running";
    unreachable.say("");
    progress.hidden = !running;
    bar.value = run?.done ?? 0;
    const doing = `${sentence(run?.stage ?? "starting")}…`;
    if (stage.textContent !== doing) stage.textContent = doing;
    showPrompt(run?.prompt ? [run.prompt] : []);
    if (run?.prompt) panel?.update(run.prompt);
    showStart(running ? [] : [fit.screen]);
    showReport(run && !running ? [run] : []);
    showFit([fit]);
  }, unreachable.fail);

  return h("div", { class: "page" }, ...rigHeader(visit, id, () => {}), unreachable.element,
    h("div", { class: "calibration" },
      h("div", { class: "stack" }, said.element, progress, ended, starting),
      h("div", { class: "stack" }, card("Camera", liveView(id, "camera", signal).element), inForce)));
}
