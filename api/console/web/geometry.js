// Places on a picture.

/** @import {Point, Screen} from "./types.js" */

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** The pixel of a picture that is under a pointer, which may be outside it. @param {MouseEvent} event @param {Element} picture @param {Screen} size */
export function pointAt(event, picture, size) {
  const box = picture.getBoundingClientRect();
  return { x: ((event.clientX - box.left) / box.width) * size.width, y: ((event.clientY - box.top) / box.height) * size.height };
}

/** The nearest whole pixel that is on the display, rounded corners considered. @param {Point} point @param {Screen} screen */
export function onScreen(point, { width, height, cornerRadius = 0 }) {
  const centre = { x: clamp(point.x, cornerRadius, width - cornerRadius), y: clamp(point.y, cornerRadius, height - cornerRadius) };
  const inCorner = centre.x !== point.x && centre.y !== point.y;
  // Rounding may then move it outwards by most of a pixel.
  const share = inCorner ? clamp((cornerRadius - 1) / Math.hypot(point.x - centre.x, point.y - centre.y), 0, 1) : 1;
  return {
    x: clamp(Math.round(centre.x + (point.x - centre.x) * share), 0, width - 1),
    y: clamp(Math.round(centre.y + (point.y - centre.y) * share), 0, height - 1),
  };
}

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };

/** Where an arrow key takes a point, five times as far with Shift, or null for another key. @param {KeyboardEvent} event @param {Point} from @param {number} step */
export function nudged(event, from, step) {
  const way = ARROWS[event.key];
  const far = event.shiftKey ? 5 * step : step;
  return way ? { x: from.x + way.x * far, y: from.y + way.y * far } : null;
}
