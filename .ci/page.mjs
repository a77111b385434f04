// Drives the page of `tbbs run --html` in headless Chromium.
// Usage: node page.mjs TBBS CHROMIUM, with playwright-core on NODE_PATH.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const [tbbs, executablePath] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "tbbs-page-"));
const browser = await createRequire(import.meta.url)("playwright-core").chromium.launch({
  executablePath,
  chromiumSandbox: process.getuid() !== 0,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

// Shows `check` the page of one `tbbs run`. The page must log nothing and load nothing.
async function withPage(flags, status, check, options = {}) {
  const file = join(folder, "page.html");
  assert.equal(spawnSync(tbbs, ["run", ...flags, "--html", file]).status, status);
  const [page, complaints] = [await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options }), []];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await check(page, statSync(file).size);
  await page.close();
  assert.deepEqual(complaints, []);
}

const position = async (page) => (await page.textContent("#position")).split(" of ").map(Number);

test("the whole corpus is under 5 MB, filters, and draws in every view", () => withPage([], 0, async (page, size) => {
  assert.ok(size < 5e6);
  const count = await page.locator("#list li").count();
  assert.ok(count >= 40);
  await page.fill("#filter", "seven-of-ten");
  assert.equal(await page.locator("#overview a").count(), 1);
  await page.fill("#filter", "");
  await page.selectOption("#verdict", "differ");
  assert.ok((await page.locator("#overview a").allTextContents()).every((name) => name.startsWith("gap-")));

  const drawn = await page.evaluate(async (count) => {
    const rows = [];
    for (let number = 1; number <= count; number++) {
      location.hash = number;
      await new Promise((done) => addEventListener("hashchange", done, { once: true }));
      for (const view of ["adversary", "environment", "everything"]) {
        document.getElementById(`view-${view}`).click();
        rows.push(document.querySelectorAll(".row").length);
      }
    }
    return rows;
  }, count);
  assert.ok(drawn.every((rows) => rows > 0));
}));

test("buttons and arrow keys step, and an event shows its tampering and bytes", () => withPage(["shifted-delta"], 0, async (page) => {
  assert.ok(await page.isDisabled("#previous"));
  await page.click("#next");
  await page.keyboard.press("ArrowRight");
  assert.equal((await position(page))[0], 3);
  await page.keyboard.press("ArrowLeft");
  assert.equal((await position(page))[0], 2);
  await page.locator(".row.tampered").first().click();
  assert.match(await page.textContent("#details"), /δ shifted by 1.*188 bytes/);
}));

test("the narrower views hide the honest parties' channels", () => withPage(["shifted-delta"], 0, async (page) => {
  const [, all] = await position(page);
  for (const view of ["adversary", "environment"]) {
    await page.click(`#view-${view}`);
    assert.equal(await page.getAttribute(`#view-${view}`, "aria-pressed"), "true");
    const [, rows] = await position(page);
    assert.ok(rows < all);
    await page.locator(".row").first().click();
    for (let row = 0; row < rows; row++) {
      assert.doesNotMatch(await page.textContent("#details"), /P1 → P2/);
      await page.keyboard.press("ArrowRight");
    }
  }
}));

test("the first difference is explained and marked", () => withPage(["withheld-share", "--flaw", "no-deadline"], 1, async (page) => {
  assert.match(await page.textContent("#difference"), /outputs nothing in the real world, but aborts/);
  await page.click("#difference button");
  assert.ok(await page.locator(".row.marked.current").count() > 0);
  assert.match(await page.textContent("#checks"), /✗ tripssame-outcomes/);
}));

test("ten parties fit the window in the dark", () => withPage(["seven-of-ten"], 0, async (page) => {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.notEqual(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
}, { colorScheme: "dark" }));

test("markup in a scenario stays text", () => {
  const [markup, file] = [`</script><img src=x onerror="console.log(1)"><b>'&amp;`, join(folder, "markup.json")];
  const sign = { label: markup, ssid: 0, signers: [1, 2], message: [markup], expect: "abort" };
  writeFileSync(file, JSON.stringify({ name: markup, description: markup, parties: 2, threshold: 2, steps: [{ sign }] }));
  return withPage([file], 1, async (page) => {
    assert.ok((await page.textContent("h2")).startsWith(markup));
    for (let rows = (await position(page))[1]; rows > 0; rows--) {
      assert.equal(await page.locator("img, b").count(), 0);
      await page.keyboard.press("ArrowRight");
    }
  });
});
