// Repeats work while a page is open and can be seen.

/** Waits, but no longer than the signal lasts. @param {number} ms @param {AbortSignal} signal @returns {Promise<void>} */
export const pause = (ms, signal) => new Promise((resolve) => {
  const end = () => {
    clearTimeout(timer);
    signal.removeEventListener("abort", end);
    resolve();
  };
  const timer = setTimeout(end, signal.aborted ? 0 : ms);
  signal.addEventListener("abort", end);
});

const HIDDEN_MS = 250;
const RETRY_MS = 1000;

/**
 * Does the work, and again everyMs after each time, so that a slow ledger is never asked twice at once.
 * @param {AbortSignal} signal @param {number} everyMs @param {() => Promise<unknown>} work @param {(error: unknown) => void} failed
 * @returns {() => void} Cuts the present wait short.
 */
export function poll(signal, everyMs, work, failed) {
  let hurry = new AbortController();
  (async () => {
    while (!signal.aborted) {
      hurry = new AbortController();
      let waitMs = document.hidden ? HIDDEN_MS : everyMs;
      try {
        if (!document.hidden) await work();
      } catch (error) {
        if (!signal.aborted) failed(error);
        waitMs = Math.max(everyMs, RETRY_MS);
      }
      if (waitMs > 0) await pause(waitMs, hurry.signal);
    }
  })();
  return () => hurry.abort();
}

/** Tells whether an element is in the window, from now on. @param {Element} element @param {(visible: boolean) => void} tell */
export function watchVisibility(element, tell) {
  const observer = new IntersectionObserver((entries) => tell(entries.at(-1)?.isIntersecting ?? false), { rootMargin: "100px" });
  observer.observe(element);
  return () => observer.disconnect();
}
