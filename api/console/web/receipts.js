// The whole organisation's receipts.

import { fill, form, h } from "./dom.js";
import { timeline } from "./timeline.js";
import { sentence } from "./words.js";

/** @import {Visit} from "./types.js" */

/** @param {Visit} visit */
export function receiptsPage(visit) {
  const shown = h("section", { class: "card" });
  const fields = {
    phone: h("input", { placeholder: "Any", autocapitalize: "off" }),
    actor: h("input", { placeholder: "Any", autocapitalize: "off" }),
    status: h("select", {}, ...["", "committed", "failed", "pending"].map((value) => h("option", { value }, sentence(value || "any")))),
  };
  let listing = new AbortController();
  function list() {
    listing.abort();
    const signal = AbortSignal.any([visit.signal, (listing = new AbortController()).signal]);
    const filter = Object.entries(fields).map(([name, field]) => [name, field.value.trim()]).filter(([, value]) => value);
    fill(shown, timeline({ ...visit, signal }, Object.fromEntries(filter)).element);
  }
  list();
  return h("div", { class: "page narrow" }, h("h1", {}, "Receipts"),
    form(list, { class: "row wrap filters", onchange: list }, ...Object.entries(fields).map(([name, field]) => h("label", {}, sentence(name), field))),
    shown);
}
