// The head of a phone's pages: its state, and the stop.

import { get, phonePath, post, postUrgently } from "./api.js";
import { button, fill, h, mirror, notice } from "./dom.js";
import { poll } from "./poll.js";
import { describeRig, statePill } from "./words.js";

/** @import {Phone, Visit} from "./types.js" */

/**
 * @param {Visit} visit @param {string} id
 * @param {(phone: Phone) => void} changed Is told the phone whenever that differs.
 */
export function rigHeader({ signal, mayControl }, id, changed) {
  const state = h("span", { class: "state" });
  const banners = h("div", { role: "alert" });
  const said = notice();
  const unreachable = notice();
  let known = "";

  const showBanners = mirror(banners, (/** @type {Phone} */ { state: tone, reason, stopId }) =>
    h("div", { class: "banner", "data-state": tone }, h("p", {}, reason),
      stopId && mayControl && button("Clear, the desk is safe", () => obey(post(phonePath(id, `/clear?stopId=${encodeURIComponent(stopId)}`))))));

  /** @param {Phone} phone */
  function show(phone) {
    if (known === (known = JSON.stringify(phone))) return;
    fill(state, statePill(phone), h("span", { class: "muted" }, describeRig(phone)));
    showBanners(phone.reason ? [phone] : []);
    changed(phone);
  }

  /** @param {Promise<Phone>} request */
  function obey(request) {
    request.then((phone) => { said.say(""); show(phone); }, said.fail);
  }

  const stop = () => obey(postUrgently(phonePath(id, `/stop?reason=${encodeURIComponent("Stopped from the console.")}`)).catch((error) => {
    throw error.failure ? error : new Error("The stop was not confirmed. If the rig is moving, press its stop button or cut its power.");
  }));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && mayControl && !event.repeat && !event.isComposing && !document.querySelector("dialog[open]")) stop();
  }, { signal });

  poll(signal, 700, async () => {
    /** @type {{phones: Phone[]}} */
    const { phones } = await get("v1/phones", signal);
    const phone = phones.find((one) => one.id === id);
    unreachable.say(phone ? "" : "No rig has announced itself under this name.", "bad");
    if (phone) show(phone);
  }, unreachable.fail);

  const tab = (/** @type {string} */ label, /** @type {string} */ href) => h("a", { href, "aria-current": href === location.hash && "page" }, label);
  return [
    h("div", { class: "rig" }, h("h1", {}, id), state,
      mayControl && h("nav", { class: "tabs", "aria-label": "This phone" }, tab("Live", `#/phones/${id}`), tab("Calibration", `#/phones/${id}/calibration`)),
      mayControl && h("button", { type: "button", class: "stop", onclick: stop, "aria-keyshortcuts": "Escape" }, "Stop", h("kbd", { "aria-hidden": "true" }, "Esc"))),
    banners, said.element, unreachable.element,
  ];
}
