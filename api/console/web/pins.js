// Points on a picture that can be moved, by dragging or with the arrow keys.

import { svg } from "./dom.js";
import { nudged, onScreen, pointAt } from "./geometry.js";
import { layer } from "./marks.js";

/** @import {Point, Screen} from "./types.js" */

/** Changes the list in place. Several points are numbered, and joined in order. @param {Point[]} points @param {Screen} size */
export function pins(points, size) {
  const r = Math.max(size.width, size.height) / 50;
  const outline = svg("polygon", { class: "outline" });
  const handles = points.map((_, i) => {
    const move = (/** @type {Point} */ to) => {
      points[i] = onScreen(to, size);
      redraw();
    };
    const handle = svg("g", { class: "pin", tabindex: 0, role: "application", "aria-label": `${points.length > 1 ? `Corner ${i + 1}` : "The cross"}; the arrow keys move it` },
      svg("circle", { r: 1.5 * r }),
      svg("path", { d: `M${-r} 0H${-r / 5}M${r} 0H${r / 5}M0 ${-r}V${-r / 5}M0 ${r}V${r / 5}` }),
      points.length > 1 && svg("text", { x: 1.4 * r, y: -1.1 * r, "font-size": 1.5 * r }, String(i + 1)));
    // A pin keeps its distance from the pointer, so that picking it up does not move it.
    let grip = { x: 0, y: 0 };
    handle.onpointerdown = (event) => {
      const at = pointAt(event, element, size);
      grip = { x: points[i].x - at.x, y: points[i].y - at.y };
      handle.setPointerCapture(event.pointerId);
    };
    handle.onpointermove = (event) => {
      const at = pointAt(event, element, size);
      if (handle.hasPointerCapture(event.pointerId)) move({ x: at.x + grip.x, y: at.y + grip.y });
    };
    handle.onkeydown = (event) => {
      const to = nudged(event, points[i], 1);
      if (!to) return;
      event.preventDefault();
      move(to);
    };
    return handle;
  });
  const element = layer(size, outline, ...handles);
  function redraw() {
    outline.setAttribute("points", points.map(({ x, y }) => `${x},${y}`).join(" "));
    handles.forEach((handle, i) => handle.setAttribute("transform", `translate(${points[i].x} ${points[i].y})`));
  }
  redraw();
  return { element, redraw };
}
