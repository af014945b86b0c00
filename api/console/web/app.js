// Signs in, and shows the page that the address names.

import { get, hasSession, signIn } from "./api.js";
import { calibrationPage } from "./calibration.js";
import { fill, h } from "./dom.js";
import { fleetPage } from "./fleet.js";
import { masthead } from "./masthead.js";
import { phonePage } from "./phone.js";
import { receiptsPage } from "./receipts.js";
import { reviewPage } from "./review.js";
import { signInPage } from "./signin.js";

/** @import {Identity, Visit} from "./types.js" */

/** @type {[RegExp, (visit: Visit, id: string) => HTMLElement][]} */
const PAGES = [
  [/^#\/phones\/([\w-]{1,64})$/, phonePage],
  [/^#\/phones\/([\w-]{1,64})\/calibration$/, calibrationPage],
  [/^#\/receipts$/, receiptsPage],
  [/^#\/review$/, reviewPage],
  [/^/, fleetPage],
];

let leave = new AbortController();

/** Takes a link's ticket out of the address and the history, and spends it. */
async function redeemTicket() {
  const ticket = /^#ticket=(.*)/.exec(location.hash)?.[1];
  if (ticket === undefined) return;
  history.replaceState(null, "", "#/");
  await signIn(ticket).catch((error) => {
    if (!hasSession()) throw error; // whoever follows a link twice is signed in already
  });
}

/** @param {Identity} identity @param {AbortSignal} signal */
function showPage(identity, signal) {
  const visit = { signal, mayControl: identity.scopes.includes("phones:control") };
  const [pattern, page] = PAGES.filter(([candidate]) => candidate.test(location.hash))[0];
  const main = h("main", { tabindex: -1 }, page(visit, pattern.exec(location.hash)?.[1] ?? ""));
  fill(document.body, masthead(identity, signal), main);
  document.title = `${main.querySelector("h1")?.textContent} · robothand`;
  main.focus({ preventScroll: true });
}

async function navigate() {
  leave.abort();
  const { signal } = (leave = new AbortController());
  try {
    await redeemTicket();
    if (hasSession()) showPage(await get("v1/session", signal), signal);
    else if (!signal.aborted) signInPage(navigate, null);
  } catch (error) {
    if (!signal.aborted) signInPage(navigate, error);
  }
}

addEventListener("hashchange", navigate);
addEventListener("signedout", navigate);
navigate();
