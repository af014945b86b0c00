// One receipt in full.

import { button, facts, h } from "./dom.js";
import { picturePair } from "./pictures.js";
import { describeArguments, pill, sentence, verdict, when } from "./words.js";

/** @import {Child} from "./dom.js" */
/** @import {Receipt} from "./types.js" */

/** @param {Receipt} receipt */
export function headline(receipt) {
  const { text, tone } = verdict(receipt);
  return h("span", { class: "headline" }, h("strong", {}, sentence(receipt.action)), h("bdi", { class: "args" }, describeArguments(receipt)), pill(text, tone));
}

/** @param {Receipt} receipt @param {AbortSignal} signal @param {Child[]} more */
export function receiptInFull(receipt, signal, ...more) {
  const { evidence, resolution, error } = receipt;
  return h("div", { class: "receipt" },
    picturePair(receipt, signal) ?? h("p", { class: "muted unpictured" }, "No pictures were taken. Typing, private taps and what follows them have none."),
    h("div", { class: "stack" }, h("h2", {}, headline(receipt)),
      facts([
        ["Phone", h("a", { href: `#/phones/${receipt.deviceId}` }, receipt.deviceId)],
        ["By", `${receipt.actor.name} (${receipt.actor.kind})`],
        ["Requested", when(receipt.requestedAt)],
        ["Committed", receipt.committedAt && when(receipt.committedAt)],
        ["Touch", evidence && sentence(evidence.touch) + (evidence.contactMs ? `, ${evidence.contactMs} ms` : "")],
        ["Place", evidence?.place && sentence(evidence.place)],
        ["Seen", evidence?.seen && sentence(evidence.seen)],
        ["Reason", receipt.reason && sentence(receipt.reason)],
        ["Error", error?.message],
        ["Resolved", resolution && h("span", {}, `${sentence(resolution.outcome)}, by ${resolution.by} at `, when(resolution.at))],
        ["Note", resolution?.note],
        ["Frame", receipt.observedFrame && h("code", {}, receipt.observedFrame)],
        ["Key", h("code", {}, receipt.idempotencyKey)],
      ]), ...more));
}

/** @param {Receipt} receipt @param {AbortSignal} signal */
export function openReceipt(receipt, signal) {
  const dialog = h("dialog", { class: "card", "aria-label": "Receipt" });
  dialog.onclose = () => dialog.remove();
  dialog.append(receiptInFull(receipt, signal, h("div", { class: "row" }, button("Close", () => dialog.close(), { autofocus: true }),
    receipt.requiresManualReview && h("a", { href: "#/review" }, "Review it"))));
  document.body.append(dialog);
  dialog.showModal();
}
