// The overlay and list of what the rig has read from the screen.

import { get, phonePath } from "./api.js";
import { button, fill, h, notice, svg } from "./dom.js";
import { layer } from "./marks.js";
import { counted } from "./words.js";

/** @import {Action, Observation, ScreenElement, Visit} from "./types.js" */

/** A quick second tap should not have to wait for a look. */
const LOOK_AFTER_MS = 400;
/** A box stands off its element by this many of the screen's pixels, so that the text stays legible. */
const PAD = 9;

/** @param {Visit} visit @param {string} id @param {(action: Action) => unknown} perform */
export function elements({ signal, mayControl }, id, perform) {
  const overlay = h("div", { class: "overlay" });
  const list = h("ol", { class: "elements" });
  const said = notice();
  const again = button("Read again", look, { class: "quiet", hidden: true });
  const wanted = h("input", { type: "checkbox", role: "switch", id: "show-elements" });
  wanted.onchange = () => (wanted.checked ? look() : forget());
  /** @type {Observation | null} */
  let seen = null;
  let looking = new AbortController();
  let later = 0;

  /** Drops the reading, and any that is on its way. */
  function forget(why = "") {
    clearTimeout(later);
    looking.abort();
    seen = null;
    fill(overlay);
    fill(list);
    said.say(wanted.checked ? why : "");
    again.hidden = !wanted.checked;
  }

  /** @param {ScreenElement} element */
  function draw({ type, text, desc, bounds: [left, top, right, bottom], center: [x, y], state }) {
    const box = svg("rect", {
      x: left - PAD, y: top - PAD, width: right - left + 2 * PAD, height: bottom - top + 2 * PAD, rx: 2 * PAD,
      class: state?.includes("clickable") ? "box clickable" : "box",
    });
    const light = (/** @type {boolean} */ on) => () => box.classList.toggle("lit", on);
    const row = h("li", {}, h("button", {
      type: "button", disabled: !mayControl, onclick: () => perform({ type: "tap", target: { x, y } }),
      onfocus: light(true), onblur: light(false), onpointerenter: light(true), onpointerleave: light(false),
    }, h("bdi", {}, text ?? desc ?? "No text"), h("span", { class: "muted small" }, type)));
    return { box, row };
  }

  /** Looking also takes the arm out of the picture, which is wanted with no overlay too. */
  async function look() {
    forget("Reading…");
    const lasts = AbortSignal.any([signal, (looking = new AbortController()).signal]);
    try {
      /** @type {Observation} */
      const observation = await get(phonePath(id, `/observe?elements=${wanted.checked}`), lasts);
      if (lasts.aborted || !wanted.checked) return;
      seen = observation;
      const drawn = (seen.elements ?? []).map(draw);
      fill(overlay, layer(seen.screen, ...drawn.map(({ box }) => box)));
      fill(list, ...drawn.map(({ row }) => row));
      said.say(`${counted(drawn.length, "element")}. A touch is refused if the screen has changed since.`);
    } catch (error) {
      if (!lasts.aborted && wanted.checked) said.fail(error);
    }
  }

  return {
    overlay, forget,
    panel: h("section", { class: "card" },
      h("div", { class: "card-head" }, h("h2", {}, h("label", { for: "show-elements" }, "Elements")), again, wanted), said.element, list),
    /** The frame that the overlay shows, while it shows one. */
    frameId: () => seen?.frameId,
    lookSoon() {
      later = setTimeout(look, wanted.checked ? 0 : LOOK_AFTER_MS);
    },
  };
}
