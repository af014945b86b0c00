// Every phone at a glance.

import { get } from "./api.js";
import { fill, h, mirror, notice } from "./dom.js";
import { monitor } from "./live.js";
import { poll } from "./poll.js";
import { counted, describeRig, statePill } from "./words.js";

/** @import {Phone, Usage, Visit} from "./types.js" */

const DAY_MS = 24 * 60 * 60 * 1000;

/** @param {string} label @param {string | number | undefined} value */
const tile = (label, value) => h("div", { class: "card tile" }, h("dt", {}, label), h("dd", {}, value?.toLocaleString() ?? "–"));

/** @param {string} id */
function phoneCard(id) {
  const still = monitor(id, "screen");
  const about = h("div", { class: "about" });
  const element = h("li", {}, h("a", { class: "card", href: `#/phones/${id}` }, still.element, about));
  let online = false;
  return {
    element,
    /** @param {Phone} phone @param {Usage | undefined} usage */
    update(phone, usage) {
      const tally = usage && Object.hasOwn(usage.byDevice, id) ? usage.byDevice[id] : undefined;
      online = phone.state !== "offline";
      if (!online) still.cover("Offline");
      fill(about, h("h2", {}, id), statePill(phone), h("p", { class: "muted" }, describeRig(phone)),
        phone.reason && h("p", { class: "reason" }, phone.reason),
        usage && h("p", { class: "tally" }, `${counted(tally?.actions ?? 0, "action")} in 24 h`,
          !!tally?.needsReview && h("strong", {}, `${tally.needsReview} to review`)));
    },
    /** @param {AbortSignal} signal */
    async refreshPicture(signal) {
      const { top, bottom } = element.getBoundingClientRect();
      if (online && element.isConnected && bottom > 0 && top < innerHeight) await still.drawNext(signal).catch(still.fail);
    },
  };
}

/** @param {Visit} visit */
export function fleetPage({ signal }) {
  const tiles = h("dl", { class: "tiles" });
  const list = h("ul", { class: "fleet" });
  const said = notice();
  /** @type {Map<string, ReturnType<phoneCard>>} */
  const cards = new Map();
  const cardOf = (/** @type {string} */ id) => cards.get(id) ?? /** @type {ReturnType<phoneCard>} */ (cards.set(id, phoneCard(id)).get(id));
  const showCards = mirror(list, (/** @type {string} */ id) => cardOf(id).element);
  /** @type {Usage | undefined} */
  let usage;

  const refreshPictures = poll(signal, 2000, async () => {
    for (const card of cards.values()) await card.refreshPicture(signal);
  }, said.fail);
  const refreshPhones = poll(signal, 1500, async () => {
    /** @type {{phones: Phone[]}} */
    const { phones } = await get("v1/phones", signal);
    if (phones.length > cards.size) refreshPictures();
    showCards(phones.map((phone) => phone.id));
    for (const phone of phones) cardOf(phone.id).update(phone, usage);
    fill(tiles, tile("Phones ready", `${phones.filter((phone) => phone.state === "ready").length} of ${phones.length}`),
      tile("Committed in 24 h", usage?.committed), tile("Failed in 24 h", usage && usage.failed - usage.needsReview), tile("Unknown in 24 h", usage?.needsReview));
    said.say(phones.length ? "" : "No rig has connected yet. Start one with “robothand rig”.");
  }, said.fail);
  poll(signal, 10_000, async () => {
    usage = await get(`v1/usage?since=${new Date(Date.now() - DAY_MS).toISOString()}`, signal);
    refreshPhones();
  }, said.fail);

  return h("div", { class: "page" }, h("h1", {}, "Fleet"), tiles, said.element, list);
}
