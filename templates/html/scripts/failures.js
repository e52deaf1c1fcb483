// The tab of failures: one row for each cause.

/** @import { Cause, Causes, Failure, Show } from "./types.js" */
import { addressWith, numberIn } from "./address.js";
import { unpack, unpackItem } from "./blocks.js";
import { element, icon, link } from "./dom.js";
import { Explorer } from "./explorer.js";
import { failureDetail } from "./failure.js";
import { searchBox, searchFor } from "./filters.js";
import { counted } from "./format.js";
import { tags } from "./parts.js";

/**
 * @param {HTMLElement} root
 * @returns {Promise<Show>}
 */
export async function openFailures(root) {
  /** @type {Causes} */
  const { causes, perBlock } = await unpack("causes");
  /** @type {Cause | undefined} */
  let shownCause;

  const explorer = new Explorer(root, {
    label: "Causes",
    filters: [searchBox("Search failures")],
    rowRems: 5,
    items(query) {
      const matches = searchFor(query);
      return causes.filter(({ tests, tags, location }) =>
        tests.some(({ id, observed }) => matches(id, observed, location, ...tags)),
      );
    },
    caption: (items) => counted(items.length, "cause"),
    row: causeRow,
    isChosen: (cause) => cause === shownCause,
    async detail(query) {
      const index = numberIn(query, "failure") ?? causes[0].tests[0].failure;
      /** @type {Failure | undefined} */
      const failure = await unpackItem("failures", index, perBlock);
      shownCause = failure?.cause === undefined ? undefined : causes[failure.cause];
      return failure && failureDetail(failure, index, shownCause);
    },
    closed: { failure: undefined },
  });
  return (query) => explorer.show(query);
}

/** @param {Cause} cause */
function causeRow(cause) {
  const [{ failure, id, observed }] = cause.tests;
  const lines = [
    element("b", "", id),
    element("code", "", observed),
    tags(cause.tags) ?? element("small", "", cause.location),
  ];
  return link(addressWith({ failure }), "row", icon("fail"), element("span", "stack", ...lines));
}
