// Receipts as they come, newest first.

import { get } from "./api.js";
import { button, h, mirror, notice } from "./dom.js";
import { picturePair } from "./pictures.js";
import { poll } from "./poll.js";
import { headline, openReceipt } from "./receipt.js";
import { verdict, when } from "./words.js";

/** @import {Receipt, Visit} from "./types.js" */

const PAGE_SIZE = 20;

/**
 * Follows one page of the receipts that a filter picks.
 * @param {AbortSignal} signal @param {Record<string, string>} filter
 * @param {(receipts: Receipt[], isFirstPage: boolean) => void} show @param {string} ifNone
 */
export function receiptPager(signal, filter, show, ifNone) {
  const said = notice();
  /** The cursors of the pages that lead to this one. @type {number[]} */
  const trail = [];
  let next = 0;
  const turnPage = (/** @type {() => void} */ move) => () => {
    move();
    older.disabled = true;
    refresh();
  };
  const newer = button("Newer", turnPage(() => trail.pop()), { hidden: true });
  const older = button("Older", turnPage(() => trail.push(next)), { hidden: true });
  const refresh = poll(signal, 1000, async () => {
    const cursor = trail.at(-1) ?? 0;
    const page = await get(`v1/receipts?${new URLSearchParams({ ...filter, limit: String(PAGE_SIZE), cursor: String(cursor) })}`, signal);
    if (cursor !== (trail.at(-1) ?? 0)) return;
    next = page.next;
    [newer.hidden, older.hidden, older.disabled] = [!cursor, !next, false];
    said.say(page.receipts.length ? "" : ifNone);
    show(page.receipts, !cursor);
  }, said.fail);
  return { refresh, element: h("div", {}, said.element, h("div", { class: "row pager" }, newer, older)) };
}

/**
 * @param {Visit} visit @param {Record<string, string>} filter
 * @param {(newest: Receipt) => void} [advanced] Is told of each new receipt at the top.
 */
export function timeline({ signal }, filter, advanced) {
  const list = h("ol", { class: "timeline" });
  const showRows = mirror(list, (/** @type {Receipt} */ receipt) => h("li", { "data-tone": verdict(receipt).tone },
    h("button", { type: "button", onclick: () => openReceipt(receipt, signal) },
      h("span", { class: "what" }, headline(receipt),
        h("span", { class: "muted small" }, when(receipt.requestedAt), filter.phone ? "" : ` · ${receipt.deviceId}`, ` · ${receipt.actor.name}`),
        receipt.error && h("span", { class: "small" }, receipt.error.message)),
      picturePair(receipt, signal))));
  /** @type {string | undefined} */
  let top;
  const pager = receiptPager(signal, filter, (receipts, isFirstPage) => {
    showRows(receipts);
    if (!isFirstPage) return;
    const newest = receipts[0]?.idempotencyKey ?? "";
    if (top !== undefined && newest && newest !== top) advanced?.(receipts[0]);
    top = newest;
  }, "No receipts yet.");
  return { refresh: pager.refresh, element: h("div", { class: "scroller" }, list, pager.element) };
}
