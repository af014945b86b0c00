// Turns the pointer and the keyboard, over the live screen, into actions.

import { fill, h } from "./dom.js";
import { clamp, nudged, onScreen, pointAt } from "./geometry.js";
import { layer, touchMark } from "./marks.js";

/** @import {Action, Point, Screen} from "./types.js" */

const LONG_PRESS_MS = 500;
const LONGEST_MS = 5000;
const QUICKEST_SWIPE_MS = 100;
/** A pointer that has moved by fewer CSS pixels has not dragged. */
const SLOP_PX = 8;

/** @type {Record<string, string>} */
const SCROLLS = { PageUp: "up", PageDown: "down" };

/** @param {Screen} screen @param {(action: Action) => Promise<unknown>} perform */
export function touchpad(screen, perform) {
  const marks = layer(screen);
  const element = h("div", { class: "touchpad", tabindex: 0, role: "application", "aria-label": "The phone’s screen", "aria-describedby": "touchpad-help" }, marks);
  const unit = Math.min(screen.width, screen.height) / 54;
  const draw = (/** @type {Point[]} */ ...path) => fill(marks, path.length > 0 && touchMark(path, 2 * unit));
  const place = (/** @type {MouseEvent} */ event) => onScreen(pointAt(event, element, screen), screen);

  /** @type {PointerEvent | null} */
  let down = null;
  /** @type {Point | null} */
  let anchor = null;
  let cursor = onScreen({ x: screen.width / 2, y: screen.height / 2 }, screen);
  const drawCursor = () => (anchor ? draw(anchor, cursor) : draw(cursor));
  const rest = () => (element.matches(":focus-visible") ? drawCursor() : draw());
  const dragged = (/** @type {PointerEvent} */ from, /** @type {PointerEvent} */ to) => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) >= SLOP_PX;

  element.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    element.setPointerCapture(event.pointerId);
    draw(place((down = event)));
  };
  element.onpointermove = (event) => {
    if (event.pointerId === down?.pointerId && dragged(down, event)) draw(place(down), place(event));
  };
  element.onpointerup = (event) => {
    if (event.pointerId !== down?.pointerId) return;
    const from = place(down);
    const heldMs = Math.round(clamp(event.timeStamp - down.timeStamp, QUICKEST_SWIPE_MS, LONGEST_MS));
    /** @type {Action} */
    let action = { type: "tap", target: from };
    if (dragged(down, event)) action = { type: "swipe", from, to: place(event), duration_ms: heldMs };
    else if (heldMs >= LONG_PRESS_MS) action = { type: "long_press", target: from, duration_ms: heldMs };
    down = null;
    perform(action).then(rest);
  };
  element.onpointercancel = element.onblur = () => {
    down = anchor = null;
    draw();
  };
  element.oncontextmenu = (event) => event.preventDefault(); // a finger's long press would open it
  element.onfocus = () => down || rest();

  element.onkeydown = (event) => {
    const moved = nudged(event, cursor, unit);
    if (event.altKey || event.ctrlKey || event.metaKey || !(moved || event.key in SCROLLS || event.key === " " || event.key === "Enter")) return;
    event.preventDefault();
    if (moved) cursor = onScreen(moved, screen);
    else if (event.repeat) return;
    else if (event.key === " ") anchor = anchor ? null : cursor;
    else if (event.key !== "Enter") perform({ type: "scroll", direction: SCROLLS[event.key] });
    else {
      perform(anchor ? { type: "swipe", from: anchor, to: cursor } : { type: event.shiftKey ? "long_press" : "tap", target: cursor });
      anchor = null;
    }
    drawCursor();
  };
  return element;
}

export const touchpadHelp = () => h("p", { id: "touchpad-help", class: "muted small" },
  "Click to tap, hold to long-press, drag to swipe. Or focus the screen: ",
  h("kbd", {}, "Arrows"), " aim, ", h("kbd", {}, "Enter"), " taps, ", h("kbd", {}, "Space"), " starts a swipe, ", h("kbd", {}, "PgDn"), " scrolls.");
