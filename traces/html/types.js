// The types of what the Go code sends to the viewer: see view.go. No page holds this file.

/**
 * @typedef {object} View
 * @property {string} title
 * @property {string} setup
 * @property {string} caption
 * @property {Picture[]} pictures the diagram in each of its layouts, from the widest
 * @property {"counterexample" | "witness" | "failure" | "walk"} outcome
 * @property {number} decisive the position that the verdict is about
 * @property {string} [verdict]
 * @property {number} [loop]
 * @property {string} [ending]
 * @property {string[]} [fairness]
 * @property {Place[]} positions
 * @property {Card[]} cards
 */

/**
 * @typedef {object} Picture
 * @property {string} [markup] an svg element, already escaped, unless the page came with it
 * @property {number} width
 * @property {number[]} rows the top edge of each position's row, then the last bottom edge
 * @property {number[]} [lanes] each process's place from the left
 */

/**
 * One position of a run. Its state, channels and sent messages are indices of cards.
 * @typedef {object} Place
 * @property {string} event
 * @property {string} [note]
 * @property {number} actor a process, or -1
 * @property {string[]} [marks]
 * @property {number[]} state
 * @property {number[]} [channels]
 * @property {number[]} [sent]
 */

/**
 * @typedef {object} Card
 * @property {string} name for a channel, its sender's
 * @property {string} [badge]
 * @property {boolean} [strong]
 * @property {boolean} [down]
 * @property {number} [to] the process that a channel leads to
 * @property {string[]} [texts] a channel's messages, or else names and values in turn
 */
