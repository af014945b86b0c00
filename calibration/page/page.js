// The phone's end of the protocol in protocol.go.

/**
 * @typedef {object} Scene
 * @property {number} seq
 * @property {number} grey
 * @property {{x: number, y: number, radius: number}[]} [discs]
 * @property {boolean} [done]
 * @property {string} [message]
 */

const VERSION = 2;
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const notice = /** @type {HTMLParagraphElement} */ (document.querySelector("p"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));

/** What the rig was last told of the page, or "" if it takes the page to be closed. */
let greeting = "";
let finished = false;

/**
 * @param {string} route
 * @param {string} body
 */
const post = (route, body) => fetch(route, { method: "POST", body });

/** @param {string} text */
function say(text) {
  notice.textContent = text;
  notice.hidden = false;
}

/** Device pixels to the CSS pixel. The scale is not 1 in a browser's desktop mode. */
const density = () => devicePixelRatio * (visualViewport?.scale ?? 1);

function leave() {
  if (greeting) navigator.sendBeacon("bye");
  greeting = "";
}

/** Fits the canvas to the page, pixel for pixel, and tells the rig of any change. */
async function greet() {
  if (finished) return;
  if (document.hidden) return leave();
  if (screen.orientation?.angle) {
    say("Turn the screen back to its usual way up, and lock its rotation.");
    return leave();
  }
  // The visual viewport keeps the fractions that innerWidth rounds away.
  const width = Math.round((visualViewport?.width ?? innerWidth) * density());
  const height = Math.round((visualViewport?.height ?? innerHeight) * density());
  // Apple's devices give the screen's size in portrait, however they are held.
  const exact = navigator.vendor.startsWith("Apple");
  const [screenWidth, screenHeight] = exact && width > height ? [screen.height, screen.width] : [screen.width, screen.height];
  const hello = JSON.stringify({ version: VERSION, width, height, screenWidth, screenHeight, ratio: devicePixelRatio, exact });
  if (hello === greeting) return;
  greeting = hello;
  canvas.width = width;
  canvas.height = height;
  canvas.style.width = `${width / density()}px`;
  canvas.style.height = `${height / density()}px`;
  await post("hello", hello);
}

/** @param {Scene} scene */
function draw(scene) {
  notice.hidden = greeting !== "";
  pen.fillStyle = `rgb(${scene.grey}, ${scene.grey}, ${scene.grey})`;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = "white";
  for (const { x, y, radius } of scene.discs ?? []) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** @param {PointerEvent} down */
function report(down) {
  const box = canvas.getBoundingClientRect();
  const x = ((down.clientX - box.left) * canvas.width) / box.width;
  const y = ((down.clientY - box.top) * canvas.height) / box.height;
  canvas.onpointerup = (up) => {
    const touch = { x, y, durationMs: up.timeStamp - down.timeStamp, ageMs: performance.now() - down.timeStamp };
    post("touch", JSON.stringify(touch)).catch(stop);
  };
}

function stop() {
  if (!finished) say("The rig stopped answering. The terminal says why.");
  finished = true;
}

async function follow() {
  await greet();
  for (let seq = 0; !finished; ) {
    const response = await fetch(`scene?after=${seq}`);
    if (response.status === 204) continue;
    const scene = /** @type {Scene} */ (await response.json());
    const arrived = performance.now();
    seq = scene.seq;
    // A hidden page gets no frames, so the rig hears nothing and taps nothing.
    await new Promise(requestAnimationFrame);
    draw(scene);
    if (scene.done) {
      finished = true;
      say(scene.message ?? "");
    }
    await post("shown", JSON.stringify({ seq, drawMs: performance.now() - arrived }));
  }
}

const regreet = () => greet().catch(stop);
canvas.onpointerdown = report;
// Two quick taps would zoom Safari, and a slow stylus would open a menu.
canvas.addEventListener("touchend", (event) => event.preventDefault());
addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("pagehide", leave);
addEventListener("resize", regreet);
visualViewport?.addEventListener("resize", regreet);
document.addEventListener("visibilitychange", regreet);
follow().catch(stop);
