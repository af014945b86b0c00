// The actions that the phone may or may not have felt.

import { phonePath, post } from "./api.js";
import { button, h, mirror, notice } from "./dom.js";
import { receiptInFull } from "./receipt.js";
import { receiptPager } from "./timeline.js";

/** @import {Receipt, Visit} from "./types.js" */

const OUTCOMES = { committed: "It happened", partial: "Part of it did", failed: "Nothing happened" };

/** @param {Receipt} receipt @param {() => void} resolved */
function verdictForm(receipt, resolved) {
  const note = h("input", { maxlength: 500, placeholder: "What did you see?" });
  const said = notice();
  const resolve = (/** @type {string} */ outcome) =>
    post(phonePath(receipt.deviceId, "/resolution"), { body: { key: receipt.idempotencyKey, outcome, note: note.value } }).then(resolved, said.fail);
  return h("div", { class: "stack" }, h("label", {}, "Note", note),
    h("div", { class: "row wrap" }, ...Object.entries(OUTCOMES).map(([outcome, label]) => button(label, () => resolve(outcome)))), said.element);
}

/** @param {Visit} visit */
export function reviewPage({ signal, mayControl }) {
  const list = h("ol", { class: "stack review" });
  const show = mirror(list, (/** @type {Receipt} */ receipt) =>
    h("li", { class: "card" }, receiptInFull(receipt, signal, mayControl && verdictForm(receipt, () => pager.refresh()))));
  const pager = receiptPager(signal, { review: "true" }, show, "Nothing is waiting. Every action’s outcome is known.");
  return h("div", { class: "page narrow" }, h("h1", {}, "Review"),
    h("p", { class: "muted" }, "Nobody knows whether the phone felt these. Look at the pictures or the phone, and say what you find. You can’t change your answer later."),
    list, pager.element);
}
