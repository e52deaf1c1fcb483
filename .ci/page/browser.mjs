// Chromium, and the ways in which a page reaches it.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

// Unlike `import`, `require` looks in NODE_PATH.
const { chromium } = createRequire(import.meta.url)("playwright-core");

export function launch() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
}

export function fromFile(path) {
  return { url: pathToFileURL(path).href, close() {} };
}

/** Serves the page on loopback, under a policy such as a forge or Jenkins adds. */
export async function served(path, policy) {
  const server = createServer((_, response) => {
    response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": policy });
    response.end(readFileSync(path));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  return {
    url: `http://127.0.0.1:${server.address().port}/report.html`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** A tab, and all that went wrong in it: errors, dialogs, and requests for anything but `url`. */
export async function watchedTab(browser, url, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("dialog", (dialog) => {
    faults.push(`a dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  await page.route("**/*", (route) => {
    if (route.request().url().split("#")[0] === url) {
      return route.continue();
    }
    faults.push(`a request: ${route.request().url()}`);
    return route.abort();
  });
  return { page, faults };
}
