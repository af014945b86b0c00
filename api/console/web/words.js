// Puts the API's names and numbers into words.

import { h } from "./dom.js";

/** @import {Phone, Receipt} from "./types.js" */

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Makes "Not ready" of "not_ready". @param {string} name */
export const sentence = (name) => capitalised(name.replaceAll("_", " "));

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** The time, with the date unless that is today's. @param {string} iso */
export function when(iso) {
  const at = new Date(iso);
  const today = at.toDateString() === new Date().toDateString();
  return h("time", { datetime: iso }, at.toLocaleString("en-GB", { dateStyle: today ? undefined : "medium", timeStyle: "medium" }));
}

/** @param {string} text @param {string | undefined} tone */
export const pill = (text, tone) => h("span", { class: "pill", "data-tone": tone }, text);

/** @type {Record<string, string>} */
const STATE_TONES = { ready: "good", calibrating: "busy", not_ready: "warn", stopped: "bad" };

/** @param {Phone} phone */
export const statePill = (phone) => pill(sentence(phone.state), STATE_TONES[phone.state]);

/** @param {Phone} phone */
export function describeRig({ capabilities: can }) {
  if (!can.screen.width) return "";
  return [`${can.screen.width} × ${can.screen.height}`, can.platform, can.contactSensor ? "contact sensor" : "no contact sensor"].filter(Boolean).join(" · ");
}

/** What is known of an action. An unknown one is never called a plain failure. @param {Receipt} receipt */
export function verdict(receipt) {
  if (receipt.requiresManualReview) return { text: "Unknown", tone: "warn" };
  if (receipt.resolution) return { text: `Resolved: ${receipt.resolution.outcome}`, tone: "busy" };
  if (receipt.error?.details?.partial) return { text: "Partial", tone: "warn" };
  return { text: sentence(receipt.status), tone: { committed: "good", failed: "bad" }[receipt.status] ?? "busy" };
}

/** What an action was aimed at. @param {Receipt} receipt */
export function describeArguments({ argsSummary: args }) {
  const place = (/** @type {number} */ x, /** @type {number} */ y) => `${Math.round(x)}, ${Math.round(y)}`;
  const named = args.target?.text ?? args.target?.desc ?? args.target?.id;
  return [
    args.sensitive && "private",
    "x" in args && place(args.x, args.y),
    "fromX" in args && `${place(args.fromX, args.fromY)} → ${place(args.toX, args.toY)}`,
    named && `“${named}”`,
    args.target?.ref && `element ${args.target.ref}`,
    "length" in args && counted(args.length, "character"),
    args.ms && `${args.ms} ms`,
    args.direction, args.key, args.package, args.url,
  ].filter(Boolean).join(" · ");
}
