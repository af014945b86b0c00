// The bar above every page.

import { get, signOut } from "./api.js";
import { button, h } from "./dom.js";
import { poll } from "./poll.js";

/** @import {Identity} from "./types.js" */

/** @param {Identity} identity @param {AbortSignal} signal */
export function masthead(identity, signal) {
  const waiting = h("span", { class: "badge", hidden: true });
  const trouble = h("p", { class: "trouble", role: "alert", hidden: true }, "The ledger does not answer, so this page may be out of date.");
  poll(signal, 3000, async () => {
    const page = await get("v1/receipts?review=true&limit=99", signal);
    waiting.textContent = page.receipts.length + (page.next ? "+" : "");
    waiting.hidden = page.receipts.length === 0;
    trouble.hidden = true;
  }, () => (trouble.hidden = false));

  const here = ["#/receipts", "#/review"].includes(location.hash) ? location.hash : "#/";
  const link = (/** @type {string} */ href, /** @type {(string | Node)[]} */ ...label) => h("a", { href, "aria-current": href === here && "page" }, ...label);
  return h("header", { class: "masthead" },
    h("a", { class: "brand", href: "#/" }, h("img", { src: "console/icon.svg", alt: "", width: 26, height: 26 }), "robothand"),
    h("nav", { "aria-label": "Pages" }, link("#/", "Fleet"), link("#/receipts", "Receipts"), link("#/review", "Review", waiting)),
    h("span", { class: "who muted" }, `${identity.name} · ${identity.orgId}`),
    button("Sign out", signOut, { class: "quiet" }),
    trouble);
}
