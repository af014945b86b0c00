// Draws where a touch is.

import { svg } from "./dom.js";

/** @import {Point, Screen} from "./types.js" */

/** A layer over a picture, in that picture's pixels. @param {Screen} size @param {(SVGElement)[]} children */
export const layer = (size, ...children) =>
  svg("svg", { class: "layer", viewBox: `0 0 ${size.width} ${size.height}`, preserveAspectRatio: "none" }, ...children);

/** A ring at a path's start, and for a swipe a line to its end. @param {Point[]} path @param {number} radius */
export function touchMark([from, to], radius) {
  return svg("g", { class: "touch" },
    to && svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
    svg("circle", { cx: from.x, cy: from.y, r: radius }),
    svg("circle", { class: "dot", cx: (to ?? from).x, cy: (to ?? from).y, r: radius / 4 }));
}
