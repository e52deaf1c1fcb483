// The blocks of data that `src/output/html` packs into the page. An optional key is left out
// where it would be empty or false.

/** @typedef {{ covered: number, total: number }} Ratio */
/** @typedef {[first: number, last: number]} Lines */
/** @typedef {"pass" | "fail" | "error" | "skip" | "invalid"} Outcome */

/**
 * One run, in the block `history`. The oldest comes first and this one last.
 * @typedef {object} Run
 * @property {string} [commit]
 * @property {string} [time]
 * @property {Ratio} [lines]
 * @property {number} [failed]
 */

/**
 * The block `causes`.
 * @typedef {object} Causes
 * @property {Cause[]} causes The most useful first.
 * @property {number} perBlock How many failures each block `failures-N` holds.
 */

/**
 * @typedef {object} Cause
 * @property {string[]} tags
 * @property {string} [location]
 * @property {{ failure: number, id: string, observed: string }[]} tests
 */

/**
 * @typedef {object} Place
 * @property {string} path
 * @property {number} [line]
 * @property {string} [link] The same place on the forge.
 * @property {boolean} [hasSource]
 */

/**
 * @typedef {object} Failure
 * @property {string} id
 * @property {number} [cause]
 * @property {string[]} tags
 * @property {string} expectation
 * @property {string} observed
 * @property {boolean} twoSided
 * @property {string} [assertion]
 * @property {Place} [location]
 * @property {string} [advice]
 * @property {string} [rerun]
 * @property {string} [diff]
 * @property {string} [snippet]
 * @property {{ place: Place, reason: string, hunk?: string }} [suspect]
 * @property {{ label: string, text: string }[]} clues
 * @property {{ label: string, text: string }[]} stated The runner's own words, whole.
 * @property {Attachment[]} attachments
 * @property {string} [quarantineEntry]
 * @property {string} [record]
 */

/**
 * @typedef {object} Attachment
 * @property {string} name
 * @property {string} [viewer] The command that opens it.
 * @property {string} [omission] Why an image is not shown.
 * @property {number} [image] Its data address is the text of the block `image-N`.
 */

/**
 * The blocks `tests-N` are lists of these.
 * @typedef {object} Suite
 * @property {string} scope
 * @property {string} file
 * @property {string} component
 * @property {string} [leg]
 * @property {[name: string, outcome: Outcome, milliseconds: number | null, more?: More][]} tests
 */

/**
 * What few tests have.
 * @typedef {object} More
 * @property {number} [failure]
 * @property {string} [file] Where only its stack tells.
 * @property {string} [message]
 * @property {string[]} [changes] Such as `added` or `flaky`.
 * @property {string} [record] A letter for each run, the oldest first.
 * @property {number} [usual] Milliseconds, of a test that is much slower now.
 */

/**
 * The block `files`.
 * @typedef {object} Files
 * @property {FileEntry[]} files In order of path.
 * @property {number} perBlock How many files each block `lines-N` holds.
 * @property {boolean} hasDiff
 */

/**
 * @typedef {object} FileEntry
 * @property {string} path
 * @property {Ratio} [lines]
 * @property {Ratio} [patch]
 * @property {string} [movement]
 * @property {string[]} [tags]
 * @property {boolean} [isChanged]
 * @property {boolean} [hasGaps] Whether a changed line is uncovered, or a line lost its coverage.
 */

/**
 * @typedef {object} FileLines
 * @property {string} [text]
 * @property {string} [omission] Why there is no text.
 * @property {string} [link]
 * @property {Ratio} [functions]
 * @property {Ratio} [branches]
 * @property {number[]} [hits] For each measured line, its distance from the last and its count.
 * @property {Lines[]} [uncovered] Only where there is no text.
 * @property {Lines[]} [changed]
 * @property {Lines[]} [gaps] Changed lines that count as uncovered.
 * @property {Lines[]} [lost]
 * @property {{ line: number, failure: number }[]} [failures]
 */

/**
 * The block `dependencies`.
 * @typedef {object} Dependencies
 * @property {string} findings Such as `3 vulnerabilities (1 critical, 2 low)`.
 * @property {Vulnerability[]} vulnerabilities The new ones first, and then the worst.
 * @property {Package[]} packages Those of the blocks `packages-N`.
 * @property {{ label: string, name: string }[]} changes
 */

/**
 * @typedef {object} Vulnerability
 * @property {string} id
 * @property {string} severity
 * @property {string} [title]
 * @property {string} [link]
 * @property {string[]} [tags]
 * @property {{ package: number, fix?: string }[]} affects
 */

/**
 * @typedef {object} Package
 * @property {string} label
 * @property {string} [purl]
 * @property {string} [severity] That of its worst vulnerability.
 * @property {string[]} [licenses]
 * @property {string[]} [tags]
 * @property {string} [parent] The direct dependency that brings it.
 */

/**
 * One of the page's tabs, once its data is unpacked.
 * @typedef {(query: URLSearchParams) => void | Promise<void>} Show
 */

export {};
