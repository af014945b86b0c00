// The API's answers, as far as the console reads them. GET /openapi.json has them whole.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{width: number, height: number, cornerRadius?: number}} Screen */
/** @typedef {{code: string, message: string, next: string}} Failure */
/** @typedef {{orgId: string, name: string, kind: string, scopes: string[]}} Identity */

/**
 * @typedef {object} Phone
 * @property {string} id
 * @property {string} state
 * @property {string} [reason]
 * @property {string} [stopId]
 * @property {{screen: Screen, actions: string[] | null, keys?: string[], maxTextLength?: number,
 *   platform?: string, contactSensor: boolean, seesHead: boolean}} capabilities
 */

/** @typedef {{type: string, text: string | null, desc: string | null, bounds: number[], center: number[], state: string[] | null}} ScreenElement */
/** @typedef {{frameId: string, screen: Screen, elements?: ScreenElement[]}} Observation */
/** @typedef {{type: string} & Record<string, unknown>} Action */

/**
 * @typedef {object} Receipt
 * @property {string} deviceId
 * @property {string} idempotencyKey
 * @property {string} action
 * @property {Record<string, any>} argsSummary
 * @property {string} status
 * @property {string} requestedAt
 * @property {string} [committedAt]
 * @property {string} [observedFrame]
 * @property {string} [reason]
 * @property {boolean} requiresManualReview
 * @property {Failure & {details?: {partial?: boolean}}} [error]
 * @property {{touch: string, place?: string, seen?: string, contactMs?: number}} [evidence]
 * @property {{outcome: string, by: string, at: string, note?: string}} [resolution]
 * @property {{name: string, kind: string}} actor
 * @property {{before: string, after: string, touch?: Point[]}} [pictures]
 */

/** @typedef {{actions: number, committed: number, failed: number, needsReview: number}} Tally */
/** @typedef {Tally & {byDevice: Record<string, Tally>}} Usage */

/**
 * @typedef {object} Prompt
 * @property {string} id
 * @property {"open_page" | "clear" | "outline" | "point"} kind
 * @property {string[]} [urls]
 * @property {Point[]} [corners]
 * @property {Point} [at]
 * @property {number} [number]
 * @property {number} [of]
 * @property {Point} [headMm]
 * @property {boolean} [busy]
 * @property {string} [problem]
 */

/**
 * @typedef {object} Run
 * @property {"running" | "passed" | "failed"} state
 * @property {boolean} guided
 * @property {string} [stage]
 * @property {number} done
 * @property {Prompt} [prompt]
 * @property {string} [error]
 * @property {string[]} [notes]
 * @property {number} [seconds]
 * @property {number} [boundMm]
 * @property {Screen} [screen]
 * @property {{aim: Point, landed: Point, mm: number, fresh: boolean}[]} [misses]
 */

/** @typedef {{createdAt?: string, screen: Screen, meanMm: number, worstMm: number, cameraDelayMs: number}} Fit */
/** @typedef {{inForce: Fit, run?: Run}} Calibration */

/**
 * What each page is given. Its signal is aborted when the person leaves it.
 * @typedef {{signal: AbortSignal, mayControl: boolean}} Visit
 */

export {};
