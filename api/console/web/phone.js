// One phone, live.

import { phoneButtons, typing } from "./controls.js";
import { card, fill, h } from "./dom.js";
import { elements } from "./elements.js";
import { hand } from "./hand.js";
import { liveView } from "./live.js";
import { rigHeader } from "./rig.js";
import { timeline } from "./timeline.js";
import { touchpad, touchpadHelp } from "./touchpad.js";

/** @import {Action, Phone, Visit} from "./types.js" */

/** @param {Visit} visit @param {string} id */
export function phonePage(visit, id) {
  const screen = liveView(id, "screen", visit.signal);
  const pad = h("div", { class: "overlay" });
  const buttons = h("div", { class: "phone-buttons" });
  const read = elements(visit, id, touch);
  const keyboard = typing((action) => perform(action));
  const { perform, said, isMine } = hand(id, {
    isPrivate: keyboard.isPrivate,
    began: () => read.forget(),
    ended() {
      read.lookSoon();
      receipts.refresh();
    },
  });
  const receipts = timeline(visit, { phone: id }, (newest) => {
    if (!isMine(newest.idempotencyKey)) read.forget("Someone else has acted since the screen was read.");
  });
  screen.element.append(read.overlay, pad);

  /**
   * A touch is aimed by what the person sees. The bare picture is live and has no frame; the overlay is of one frame, and names it.
   * @param {Action} action
   */
  async function touch(action) {
    if (screen.isCovered()) return said.say("The screen can’t be seen, so nothing was sent.", "bad");
    await perform(action, read.frameId());
  }

  let equipped = "";
  /** @param {Phone} phone */
  function equip(phone) {
    const size = phone.capabilities.screen;
    if (!size.width || equipped === (equipped = JSON.stringify(phone.capabilities))) return;
    screen.element.style.setProperty("--shape", String(size.width / size.height));
    if (!visit.mayControl) return;
    fill(pad, touchpad(size, touch));
    fill(buttons, ...phoneButtons(phone, perform));
  }

  return h("div", { class: "page" }, ...rigHeader(visit, id, equip),
    h("div", { class: "bench" },
      h("div", { class: "handset" }, h("div", { class: "bezel" }, screen.element), buttons, said.element),
      h("div", { class: "stack" },
        card("Camera", liveView(id, "camera", visit.signal).element),
        visit.mayControl ? card("Control", keyboard.element, touchpadHelp()) : h("p", { class: "muted" }, "This key may watch, and not act."),
        read.panel),
      card("Receipts", receipts.element)));
}
