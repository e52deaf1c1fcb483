// Shows the tab that the address names. A tab unpacks its data when it is first shown.

/** @import { Show } from "./types.js" */
import { currentAddress } from "./address.js";
import { openCoverage } from "./coverage.js";
import { openDependencies } from "./dependencies.js";
import { byId, element } from "./dom.js";
import { openFailures } from "./failures.js";
import { onPageKey } from "./keys.js";
import { openOverview } from "./overview.js";
import { openTests } from "./tests.js";

/** @type {Map<string, (root: HTMLElement) => Promise<Show>>} */
const TABS = new Map([
  ["overview", openOverview],
  ["failures", openFailures],
  ["tests", openTests],
  ["coverage", openCoverage],
  ["dependencies", openDependencies],
]);

/** @type {Map<string, Promise<Show>>} */
const openedTabs = new Map();

async function showAddress() {
  const { hash } = location;
  const { tab, query } = currentAddress();
  const name = document.getElementById(`tab-${tab}`) ? tab : "overview";
  const root = byId(name);
  for (const main of document.querySelectorAll("main")) {
    main.hidden = main !== root;
    byId(`tab-${main.id}`).ariaCurrent = main === root ? "page" : null;
  }
  byId(`tab-${name}`).scrollIntoView({ block: "nearest", inline: "nearest" });
  root.ariaBusy = "true";
  try {
    const opened = openedTabs.get(name) ?? (TABS.get(name) ?? openOverview)(root);
    openedTabs.set(name, opened);
    const show = await opened;
    if (location.hash === hash) {
      await show(query);
    }
  } catch (error) {
    root.append(element("p", "note", `This part of the page cannot be shown. ${error}`));
    throw error;
  } finally {
    root.ariaBusy = null;
  }
}

function switchTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
}

byId("without-scripts").remove();
byId("theme").hidden = false;
byId("theme").addEventListener("click", switchTheme);
addEventListener("keydown", onPageKey);
addEventListener("hashchange", showAddress);
await showAddress();
