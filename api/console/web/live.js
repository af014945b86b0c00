// Shows a rig's live view. It asks for one frame at a time, so a slow browser skips frames and never falls behind.

import { download, phonePath, Refusal } from "./api.js";
import { h } from "./dom.js";
import { poll, watchVisibility } from "./poll.js";

/** A picture that has not moved on for this long is not live. */
const STALE_MS = 1500;

const WITHHELD = "Hidden, because it may show what someone else has typed. It returns when the phone goes home or opens an app.";

/** A canvas that draws a view's next frame when told to, or says why it can't. @param {string} id @param {"screen" | "camera"} view */
export function monitor(id, view) {
  const canvas = h("canvas", { role: "img", "aria-label": `The ${view} of ${id}` });
  const veil = h("p", { class: "veil" }, "Connecting…");
  const element = h("div", { class: `monitor ${view}` }, canvas, veil);
  let seen = "0";

  const cover = (/** @type {string} */ why) => {
    veil.hidden = !why;
    if (veil.textContent !== why) veil.textContent = why;
  };
  return {
    element, cover,
    isCovered: () => !veil.hidden,
    fail: (/** @type {unknown} */ error) => cover(error instanceof Refusal ? error.failure.message : "No picture comes from the ledger."),
    /** @param {AbortSignal} signal */
    async drawNext(signal) {
      const { headers, blob } = await download(phonePath(id, `/live/${view}?seen=${seen}`), signal);
      seen = headers.get("Taken-Ms") ?? "0";
      const picture = blob.size > 0 ? await createImageBitmap(blob) : null;
      if (picture && (canvas.width !== picture.width || canvas.height !== picture.height)) {
        [canvas.width, canvas.height] = [picture.width, picture.height];
      }
      canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
      canvas.dataset.takenMs = seen;
      cover(picture ? "" : WITHHELD);
    },
  };
}

/** A monitor that plays while it is in the window. @param {string} id @param {"screen" | "camera"} view @param {AbortSignal} signal */
export function liveView(id, view, signal) {
  const shown = monitor(id, view);
  let playing = new AbortController();
  let stale = 0;
  const unwatch = watchVisibility(shown.element, (visible) => {
    playing.abort();
    if (!visible) return;
    const lasts = (playing = new AbortController()).signal;
    poll(lasts, 0, async () => {
      await shown.drawNext(lasts);
      clearTimeout(stale);
      stale = setTimeout(() => shown.isCovered() || shown.cover("Waiting for the camera…"), STALE_MS);
    }, shown.fail);
  });
  signal.addEventListener("abort", () => {
    unwatch();
    playing.abort();
  });
  return shown;
}
