// The phone's end of the protocol in protocol.go. The page must fill the
// screen, so that its pixels are the screen's.

/**
 * @typedef {object} Scene
 * @property {number} seq
 * @property {number} grey
 * @property {{x: number, y: number, radius: number}[]} [discs]
 * @property {boolean} [done]
 * @property {string} [message]
 */

const VERSION = 1;
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/**
 * @param {string} route
 * @param {object} body
 */
const post = (route, body) => fetch(route, { method: "POST", body: JSON.stringify(body) });

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {Scene} scene */
async function draw(scene) {
  pen.fillStyle = `rgb(${scene.grey} ${scene.grey} ${scene.grey})`;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "white";
  for (const { x, y, radius } of scene.discs ?? []) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }
  await new Promise(requestAnimationFrame);
}

/** @param {PointerEvent} down */
function report(down) {
  const x = (down.clientX * canvas.width) / innerWidth;
  const y = (down.clientY * canvas.height) / innerHeight;
  canvas.onpointerup = (up) => post("touch", { x, y, durationMs: up.timeStamp - down.timeStamp });
}

/** @returns {Promise<string>} what to tell the person */
async function calibrate() {
  await document.documentElement.requestFullscreen?.({ navigationUI: "hide" });
  await pause(500); // the browser's bars slide away
  if (Math.abs(innerWidth - screen.width) > 1 || Math.abs(innerHeight - screen.height) > 1) {
    return "This browser does not give the page the whole screen, so its pixels are not the screen's. Try another browser.";
  }
  // The visual viewport keeps the fractions that innerWidth rounds away.
  canvas.width = Math.round((visualViewport?.width ?? innerWidth) * devicePixelRatio);
  canvas.height = Math.round((visualViewport?.height ?? innerHeight) * devicePixelRatio);
  canvas.onpointerdown = report;
  button.hidden = true;
  await post("hello", { version: VERSION, width: canvas.width, height: canvas.height });
  for (let seq = 0; ; ) {
    const response = await fetch(`scene?after=${seq}`);
    if (response.status === 204) continue;
    const scene = /** @type {Scene} */ (await response.json());
    seq = scene.seq;
    await draw(scene);
    const told = post("shown", { seq });
    if (scene.done) {
      told.catch(() => {}); // the rig may already have stopped listening
      return scene.message ?? "";
    }
    await told;
  }
}

button.onclick = async () => {
  button.onclick = null;
  button.textContent = await calibrate().catch((error) => `The calibration stopped: ${error.message}`);
  button.hidden = false;
};
