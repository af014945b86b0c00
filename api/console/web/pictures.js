// A receipt's pictures, which come from its rig.

import { download } from "./api.js";
import { fill, h } from "./dom.js";
import { layer, touchMark } from "./marks.js";
import { watchVisibility } from "./poll.js";
import { sentence } from "./words.js";

/** @import {Receipt} from "./types.js" */

// Pictures are fetched in turn, since they share the rig's connection with its commits.
/** @type {Promise<unknown>} */
let turn = Promise.resolve();

/** Fetches a picture into a canvas of its own size. @param {string} path @param {AbortSignal} signal @param {string} label */
export async function fetchPicture(path, signal, label) {
  const picture = await createImageBitmap((await download(path, signal)).blob);
  const canvas = h("canvas", { width: picture.width, height: picture.height, role: "img", "aria-label": label });
  canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
  return canvas;
}

/** @param {NonNullable<Receipt["pictures"]>} pictures @param {"before" | "after"} moment @param {AbortSignal} signal */
function picture(pictures, moment, signal) {
  const frame = h("div", { class: "picture" });
  async function load() {
    if (!frame.isConnected) return;
    const canvas = await fetchPicture(pictures[moment].slice(1), signal, `The screen ${moment}`);
    const touch = pictures.touch?.map(({ x, y }) => ({ x: x * canvas.width, y: y * canvas.height }));
    fill(frame, canvas, touch && moment === "before" && layer(canvas, touchMark(touch, Math.min(canvas.width, canvas.height) / 9)));
  }
  const unwatch = watchVisibility(frame, (visible) => {
    if (!visible) return;
    unwatch();
    turn = turn.then(load).catch((error) => fill(frame, h("span", { class: "missing", title: error.message }, "Not at hand")));
  });
  return h("figure", {}, frame, h("figcaption", {}, sentence(moment)));
}

/** The screen before, with the touch marked, and after. @param {Receipt} receipt @param {AbortSignal} signal */
export const picturePair = ({ pictures }, signal) =>
  pictures && h("div", { class: "pair" }, picture(pictures, "before", signal), picture(pictures, "after", signal));
