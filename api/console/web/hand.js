// Sends a person's actions, one at a time and each at most once.

import { phonePath, post, Refusal } from "./api.js";
import { notice } from "./dom.js";
import { sentence } from "./words.js";

/** @import {Action} from "./types.js" */

const newPrefix = () => "console-" + Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * @param {string} id
 * @param {{isPrivate: () => boolean, began: () => void, ended: () => void}} page
 */
export function hand(id, page) {
  const said = notice();
  const prefix = newPrefix();
  let sent = 0;
  let busy = false;

  /**
   * @param {Action} action @param {string} [observedFrame] The frame that the person decided by.
   * @returns {Promise<boolean>} Whether it was committed.
   */
  async function perform(action, observedFrame) {
    // Queued input would land on a screen that the person has not seen.
    if (busy) {
      said.say("The last action is still running, so that one was not sent.");
      return false;
    }
    busy = true;
    said.say(`${sentence(action.type)}…`);
    page.began();
    const key = `${prefix}-${++sent}`;
    try {
      const body = { actions: [{ ...action, sensitive: page.isPrivate() }], observedFrame, observe: "none" };
      const [result] = (await post(phonePath(id, "/actions"), { body, headers: { "Idempotency-Key": key } })).results;
      if (!result.ok) throw new Refusal(result.error);
      said.say(`${sentence(action.type)} committed in ${result.ms} ms`, "good");
      return true;
    } catch (error) {
      said.fail(error instanceof Refusal ? error : `No answer came, so it may have happened. Look for ${key} in the receipts before you try again.`);
      return false;
    } finally {
      busy = false;
      page.ended();
    }
  }
  return { perform, said, isMine: (/** @type {string} */ key) => key.startsWith(prefix) };
}
