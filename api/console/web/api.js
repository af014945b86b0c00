// Calls the ledger. The session travels in a header that only this origin's scripts can set; there are no cookies.

/** @import {Failure} from "./types.js" */

const SESSION = "robothand.session.v1";

/** The ledger's own refusal. Any other error means that no answer came. */
export class Refusal extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(`${failure.message} ${failure.next}`);
    this.failure = failure;
  }
}

/** @param {unknown} error @param {string} code */
export const isRefusal = (error, code) => error instanceof Refusal && error.failure.code === code;

/** @param {string} id @param {string} route */
export const phonePath = (id, route = "") => `v1/phones/${encodeURIComponent(id)}${route}`;

export const hasSession = () => localStorage.getItem(SESSION) !== null;

/** @typedef {{body?: unknown, headers?: Record<string, string>, signal?: AbortSignal, token?: string}} Options */

/** @param {string} method @param {string} path @param {Options} options */
async function send(method, path, { body, headers, signal, token }) {
  const bearer = token ?? localStorage.getItem(SESSION);
  const response = await fetch(path, {
    method, signal, redirect: "error", credentials: "omit", body: JSON.stringify(body),
    headers: { Authorization: `Bearer ${bearer}`, "Content-Type": "application/json", ...headers },
  }).catch((cause) => {
    throw new Error("The ledger does not answer.", { cause });
  });
  if (response.ok) return response;
  if (response.status === 401 && bearer === localStorage.getItem(SESSION)) forgetSession();
  const failure = (await response.json().catch(() => null))?.error;
  throw failure?.code ? new Refusal(failure) : new Error(`The ledger's address answered ${response.status}.`);
}

function forgetSession() {
  localStorage.removeItem(SESSION);
  dispatchEvent(new Event("signedout"));
}

// A browser opens only six connections to a host, so reads give theirs up to a stop.
let reads = new AbortController();
/** @type {Promise<unknown>} */
let urgent = Promise.resolve();

/**
 * @param {string} path @param {AbortSignal} signal
 * @returns {Promise<{headers: Headers, blob: Blob}>}
 */
export async function download(path, signal) {
  await urgent;
  const yielded = reads.signal;
  try {
    const response = await send("GET", path, { signal: AbortSignal.any([signal, yielded]) });
    return { headers: response.headers, blob: await response.blob() };
  } catch (error) {
    if (yielded.aborted && !signal.aborted) return download(path, signal);
    throw error;
  }
}

/** @param {string} path @param {AbortSignal} signal @returns {Promise<any>} */
export const get = async (path, signal) => JSON.parse(await (await download(path, signal)).blob.text());

/** @param {string} path @param {Options} options @returns {Promise<any>} */
export const post = async (path, options = {}) => (await send("POST", path, options)).json();

/** Posts ahead of every read. @param {string} path */
export function postUrgently(path) {
  reads.abort();
  reads = new AbortController();
  const answer = post(path);
  urgent = answer.catch(() => {});
  return answer;
}

/** Trades an API key or a ticket for a session, and keeps only that. @param {string} token */
export async function signIn(token) {
  if (!/^[!-~]+$/.test(token)) throw new Error("An API key has no spaces, and only plain letters, digits and signs.");
  localStorage.setItem(SESSION, (await post("v1/session", { token })).token);
}

export const signOut = () => send("DELETE", "v1/session", {}).catch(() => {}).then(forgetSession);
