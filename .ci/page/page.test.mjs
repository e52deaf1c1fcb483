// Uses report.html as a reader would. Every test also fails on a request or a console message.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import { fromFile, launch, served, watchedTab } from "./browser.mjs";
import * as runs from "./runs.mjs";

const OPEN_TAB = "main:not([hidden])";
const ROWS = `${OPEN_TAB} .index .rows > *`;
const DETAIL = `${OPEN_TAB} .detail`;
const PHONE = { viewport: { width: 360, height: 740 } };
/** More rows than the list's canvas has room for. */
const MANY_TESTS = 200_000;

const scratch = mkdtempSync(join(tmpdir(), "debrief-page-"));
const browser = await launch();
const pages = {
  red: runs.red(join(scratch, "red"), await smallScreenshot()),
  broken: runs.broken(join(scratch, "broken")),
  matrix: runs.matrix(join(scratch, "matrix")),
  hostile: runs.hostile(join(scratch, "hostile")),
  huge: runs.huge(join(scratch, "huge"), MANY_TESTS),
};

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

async function smallScreenshot() {
  const page = await browser.newPage({ viewport: { width: 320, height: 120 } });
  await page.setContent("<h1>Hello</h1>");
  return page.screenshot();
}

function sees(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor();
}

/** Opens a site's page at an address, and hands it to `use`. */
async function visit(site, address, use, options) {
  const { page, faults } = await watchedTab(browser, site.url, options);
  try {
    await page.goto(site.url + address);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await page.close();
  }
}

const WAYS = {
  "from a file": fromFile,
  "in a sandbox": (path) => served(path, "sandbox allow-scripts"),
};

for (const [way, open] of Object.entries(WAYS)) {
  describe(way, () => {
    let red;
    let hostile;
    before(async () => {
      red = await open(pages.red);
      hostile = await open(pages.hostile);
    });
    after(() => {
      red.close();
      hostile.close();
    });

    test("the overview leads from a failure to its line and its suspect", () =>
      visit(red, "", async (page) => {
        await sees(page, "h1", "2 of 304 tests failed");
        await sees(page, ".tiles a:has-text('Patch')", "gate not met");
        await sees(page, ".plot", "Line coverage");
        await sees(page, ".plot", "Failed tests");
        await page.click(".problem h3 a:has-text('test_total')");
        await sees(page, `${DETAIL} .expected`, "4200");
        await page.click(".command button");
        await sees(page, ".command button", "Copied");
        await page.click(`${DETAIL} a:has-text('test_cart.py:5')`);
        await sees(page, ".line.pointed", "assert total(");
        await page.goBack();
        await page.click(`${DETAIL} a:has-text('shop/cart.py:7')`);
        await sees(page, ".line.pointed.changed.covered", "price > 50");
      }));

    test("a screenshot is shown, and an SVG only named", () =>
      visit(red, "#/failures", async (page) => {
        await page.click(`${ROWS}:has-text('greets by name')`);
        await sees(page, `${DETAIL} figcaption`, "banner.svg");
        await sees(page, ".record", "Failed in 3 of the last 5 runs");
        await page.waitForFunction(() => document.images[0].naturalWidth === 320);
        assert.equal(await page.locator("img").count(), 1);
      }));

    test("tests are searched, filtered and sorted, and the address keeps it all", () =>
      visit(red, "#/tests", async (page) => {
        await page.selectOption("[aria-label=Order]", "time");
        await sees(page, `${ROWS}:first-child`, "test_import_catalogue");
        await page.selectOption("[aria-label=Component]", "web");
        await sees(page, ".caption", /^1 of 304/);
        await page.selectOption("[aria-label=Component]", "");
        await page.selectOption("[aria-label=Change]", "added");
        await sees(page, `${ROWS}:only-child`, "test_coupon");
        await page.selectOption("[aria-label=Change]", "");
        await page.click(".segments button:has-text('Failed')");
        await sees(page, ".caption", /^2 of 304/);
        await page.keyboard.press("/");
        await page.keyboard.type("CART tot");
        await sees(page, ".caption", /^1 of 304/);
        await page.keyboard.press("ArrowDown");
        await page.keyboard.press("Enter");
        await sees(page, `${DETAIL} h2`, "test_total");

        await visit(red, new URL(page.url()).hash, async (shared) => {
          await sees(shared, `${ROWS}:only-child[aria-current=true]`, "test_total");
          await sees(shared, DETAIL, "its first failure");
          assert.equal(await shared.inputValue("[type=search]"), "CART tot");
        });
      }));

    test("one key steps through the lines to cover, from file to file", () =>
      visit(red, "#/coverage", async (page) => {
        await sees(page, ROWS, "cart.py");
        for (const line of [/lost.*raise ValueError/, /✕\+.*amount \+ 250/, "Goodbye", "raise"]) {
          await page.keyboard.press("n");
          await sees(page, ".line.pointed.uncovered", line);
        }
        await sees(page, ".line .keyword", "def");
        await page.keyboard.press("p");
        await sees(page, ".line.pointed", "Goodbye");
      }));

    test("a vulnerability leads to its advisory and its package", () =>
      visit(red, "#/dependencies", async (page) => {
        await page.click(`${ROWS}:has-text('EXAMPLE-2025-1'):has(.tag.urgent)`);
        await sees(page, `${DETAIL} a[href='https://example.com/advisories/1']`, "example.com");
        await page.click(`${DETAIL} a:has-text('archive 1.0.0')`);
        await sees(page, DETAIL, "pkg:npm/archive@1.0.0");
      }));

    test("hostile text stays text, in every row of every tab", () =>
      visit(hostile, "", async (page) => {
        await sees(page, ".project", runs.HOSTILE);
        const lists = ["", "?list=packages", "?list=licenses"].map((it) => `dependencies${it}`);
        for (const address of ["failures", "tests", "coverage", ...lists]) {
          await page.goto(`${hostile.url}#/${address}`);
          await page.waitForSelector(`${OPEN_TAB}#${address.split("?")[0]}:not([aria-busy])`);
          await sees(page, ROWS, runs.HOSTILE_NAME);
          for (const row of await page.locator(`${ROWS}:is(a)`).all()) {
            await row.click();
            await row.and(page.locator("[aria-current=true]")).waitFor();
            const planted = ".planted, a:not([href^='#']), script:not([id^=block], [type=module])";
            assert.equal(await page.locator(planted).count(), 0);
          }
        }
      }));

    test("an address that names nothing shows what there is", () =>
      visit(red, "#/nothing", async (page) => {
        await sees(page, "h1", "failed");
        for (const address of ["failures?failure=999", "tests?test=-1", "coverage?file=%&line=x"]) {
          await page.goto(`${red.url}#/${address}`);
          await page
            .locator(`#${address.split("?")[0]} .rows > *`)
            .first()
            .waitFor();
        }
      }));
  });
}

test("on a phone nothing scrolls sideways, and a detail takes the list's place", () => {
  const use = async (page) => {
    for (const key of ["1", "5", "4", "3", "2"]) {
      await page.keyboard.press(key);
      await page.waitForSelector(`nav [aria-keyshortcuts="${key}"][aria-current]`);
      const main = await page.waitForSelector(`${OPEN_TAB}:not([aria-busy])`);
      assert.equal(await main.evaluate((it) => it.scrollWidth), PHONE.viewport.width);
    }
    await page.click(`${ROWS}:has-text('test_total')`);
    await page.waitForSelector(`${OPEN_TAB} .index`, { state: "hidden" });
    await page.keyboard.press("Escape");
    await sees(page, ROWS, "test_total");
  };
  return visit(fromFile(pages.red), "", use, PHONE);
});

test("tests are filtered by leg, and a run with one leg has no such filter", async () => {
  await visit(fromFile(pages.matrix), "#/tests", async (page) => {
    await page.selectOption("[aria-label=Leg]", "node-22");
    await sees(page, ".caption", /^2 of 4/);
    assert.equal(await page.locator(`${ROWS}:has-text('node-22'):has(.icon.pass)`).count(), 2);

    await page.selectOption("[aria-label=Leg]", "node-24");
    await page.click(`${ROWS}:has-text('node-24'):has(.icon.fail)`);
    await sees(page, DETAIL, /Leg\s*node-24/);
    assert.match(page.url(), /leg=node-24/);
  });
  await visit(fromFile(pages.red), "#/tests", async (page) => {
    await page.waitForSelector("[aria-label=Order]");
    assert.ok(await page.isHidden("[aria-label=Leg]"));
  });
});

test("a flaky failure has an entry to copy, which quarantines it", async () => {
  const ENTRY = `${DETAIL} .command:has-text('[[quarantine]]')`;
  const { page: before, rerunWith } = runs.flaky(join(scratch, "flaky"));
  let copied;
  await visit(fromFile(before), "#/failures?failure=0", async (page) => {
    await page.click(`${ENTRY} button`);
    copied = await page.evaluate(() => getSelection().toString());
  });
  await visit(fromFile(rerunWith(copied, 0)), "#/failures?failure=0", async (page) => {
    await sees(page, DETAIL, "quarantined until");
    assert.equal(await page.locator(ENTRY).count(), 0);
  });
});

test("of very many tests few are drawn, and the last can be reached", () =>
  visit(fromFile(pages.huge), "#/tests", async (page) => {
    await sees(page, ROWS, "case 0.");
    await page.locator(".list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await page.click(`${ROWS}:has-text('case ${MANY_TESTS - 1}.')`);
    await sees(page, `${DETAIL} h2`, `case ${MANY_TESTS - 1}.`);
    assert.ok((await page.locator(ROWS).count()) < 50);
  }));

test("the verdict and its reasons read without scripts", async () => {
  const options = { javaScriptEnabled: false };
  await visit(fromFile(pages.red), "", (page) => sees(page, ".observed", "4150"), options);
  await visit(fromFile(pages.broken), "", (page) => sees(page, ".problem", "junit-2.xml"), options);
});
