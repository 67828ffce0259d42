// The types of what the server sends to the page: see api.go. The page does not hold this file.

/**
 * @typedef {object} Model
 * @property {string} name
 * @property {string} summary
 * @property {string} setup
 * @property {Property[]} properties
 * @property {[name: string, ending: string][]} formats
 */

/** @typedef {{name: string, kind: string, doc: string}} Property */

/**
 * What can happen at the end of a run, and how the properties stand there.
 * @typedef {object} Prospect
 * @property {Move[]} moves
 * @property {Record<string, Truth>} truths
 * @property {{name: string, values: string[]}[]} [choices] the variables in which initial states differ
 * @property {string} [fault] why some moves are missing
 * @property {number} [hidden] moves that are not listed
 * @property {boolean} [rests] no move is obligatory
 * @property {boolean} [beyond]
 */

/** @typedef {{process: string, label: string, details: string[] | null, optional: boolean}} Move */

/** @typedef {{holds: boolean, doubt?: string, decided: number}} Truth */

/**
 * What a check found. While it runs, it has no verdict.
 * @typedef {{verdict?: string, reason?: string, run?: number[], loop?: number}} Finding
 */

/**
 * A claim that a run's first steps, up to end, decide a property.
 * @typedef {{property: string, end: number, loop?: number}} Evidence
 */
