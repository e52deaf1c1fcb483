// Prints the CPU seconds that Chromium's processes spend until a page shows some text.
// Usage: node open_page.cjs URL TEXT

const { chromium } = require("playwright-core");

async function cpuSeconds(session) {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, process) => sum + process.cpuTime, 0);
}

async function main(url, text) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
  try {
    const session = await browser.newBrowserCDPSession();
    const page = await browser.newPage({ offline: true });
    // The browser's own start is no part of the figure.
    await page.waitForTimeout(2000);
    const before = await cpuSeconds(session);
    await page.goto(url);
    // biome-ignore lint/performance/useDomNodeTextContent: only text that is drawn counts.
    await page.waitForFunction((text) => document.body.innerText.includes(text), text, {
      polling: 100,
    });
    console.log((await cpuSeconds(session)) - before);
  } finally {
    await browser.close();
  }
}

main(...process.argv.slice(2));
