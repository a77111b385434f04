// Drives the page of `tbbs run --html` in a headless browser.
// Usage: node page.mjs TBBS FOLDER BROWSER [FOLDER FOR SCREENSHOTS], with playwright-core on NODE_PATH.
// BROWSER is the path of Chromium or of Firefox. FOLDER keeps the pages, so that a second browser need not wait for them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

const [tbbs, folder, executablePath, shots] = process.argv.slice(2);
const { chromium, firefox } = createRequire(import.meta.url)("playwright-core");
const browser = await (executablePath.includes("firefox")
  ? firefox.launch({
    executablePath,
    channel: "moz-firefox",
    // Playwright cannot set a stock Firefox's colour scheme, so it is always dark. Nor can it follow a page out of the cache.
    firefoxUserPrefs: { "layout.css.prefers-color-scheme.content-override": 0, "browser.sessionhistory.max_total_viewers": 0 },
  })
  : chromium.launch({
    executablePath,
    chromiumSandbox: process.getuid() !== 0,
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  }));
after(() => browser.close());

// Shows `check` the page of one `tbbs run`. The page must log nothing and load nothing.
async function withPage(flags, status, check, options = {}) {
  const file = join(folder, `${createHash("sha256").update(flags.join(" ")).digest("hex")}.html`);
  if (!existsSync(file)) assert.equal(spawnSync(tbbs, ["run", ...flags, "--html", file]).status, status);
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
const SIZES = { desktop: { width: 1400, height: 900 }, phone: { width: 390, height: 844 } };

async function switchTo(page, view) {
  await page.click(`#view-${view}`);
  await page.waitForSelector(`#view-${view}[aria-current="true"]`);
}

// The labels and the details of every row.
const allText = (page) => page.evaluate(() => [...document.querySelectorAll(".row")].map((row) => {
  row.click();
  return `${row.textContent} ${document.getElementById("details").textContent}`;
}).join("\n"));

test("the whole corpus is under 5 MB, filters, draws in every view, and keeps the adversary's sides in step", () => withPage([], 0, async (page, size) => {
  assert.ok(size < 5e6, size);
  assert.ok(await page.locator("#list li").count() >= 40);
  await page.fill("#filter", "seven-of-ten");
  assert.equal(await page.locator("#overview a").count(), 1);
  await page.fill("#filter", "no such words");
  assert.match(await page.textContent("#empty"), /No scenario matches/);
  await page.fill("#filter", "");
  await page.selectOption("#verdict", "differ");
  assert.ok((await page.locator("#overview a").allTextContents()).every((name) => /^(gap-|seen-leak)|-beyond-the-claim$/.test(name)));

  const faults = await page.evaluate(() => DATA.scenarios.flatMap(({ name, run }) => run.sessions.flatMap((session) =>
    Object.keys(session.views).flatMap((view) => {
      history.replaceState(null, "", `#${new URLSearchParams({ scenario: name, session: session.name, view })}`);
      drawMain();
      const { rows } = session.views[view];
      const isDrawn = document.querySelectorAll(".row").length === rows.length && (view !== "everything" || rows.length > 0);
      // Under `native`, the hybrids' calls stand against their protocols in setup.
      const isExcused = ([round]) => round === 0 && view === "adversary" && run.facts.includes("engine native");
      const isInStep = view === "everything" || run.worlds !== "agree" || rows.every((row) => !row.includes(null) || isExcused(row));
      return isDrawn && isInStep ? [] : [`${name}: ${view}`];
    }))));
  assert.deepEqual(faults, []);
}));

test("buttons and arrow keys step, and an event shows its tampering and bytes", () => withPage(["shifted-delta"], 0, async (page) => {
  assert.ok(await page.isDisabled("#previous"));
  await page.click("#next");
  await page.keyboard.press("ArrowRight");
  assert.equal((await position(page))[0], 3);
  await page.keyboard.press("ArrowLeft");
  assert.equal((await position(page))[0], 2);
  await page.locator(".cell.tampered").first().click();
  assert.match(await page.textContent("#details"), /δ shifted by 1.*188 bytes/);
}));

test("the narrower views hide the honest parties' channels and the simulator", () => withPage(["shifted-delta"], 0, async (page) => {
  assert.match(await allText(page), /P1 → P2/);
  await switchTo(page, "adversary");
  const seen = await allText(page);
  assert.match(seen, /→ P4: share/);
  assert.doesNotMatch(seen, /P1 → P2|tuple|\bS →|verify:/);
  await switchTo(page, "environment");
  assert.doesNotMatch(await allText(page), /share|invalid-signature|[0-9a-f]{64}/);
  assert.match(await page.textContent("#legend"), /not compared/);
}));

test("the adversary does not see a hidden attribute", () => withPage(["honest-client"], 0, async (page) => {
  assert.match(await allText(page), /message\["/);
  await switchTo(page, "adversary");
  assert.match(await allText(page), /step 1, sign/);
  assert.doesNotMatch(await allText(page), /message\["/);
}));

test("setup is folded by stage, and says who lied where and who caught it", () => withPage(["negated-share"], 0, async (page) => {
  const shown = async () => (await page.locator(".row:visible").allTextContents()).join("\n");
  assert.match(await shown(), /round 3: keygen\/reveal.*share[^]*catches P\d at keygen\/reveal/);
  assert.doesNotMatch(await shown(), /keygen\/commit/);
  await page.locator(".fold").first().click();
  assert.match(await shown(), /round 1: keygen\/commit/);
}));

test("the picture has every hybrid and simulator", () => withPage(["two-of-two", "--engine", "hybrid"], 0, async (page) => {
  const [real, ideal] = await page.locator(".picture").allTextContents();
  assert.match(real, /π_TBBS\+.*π_Prep.*the DKG.*seed generation.*F_ROT.*F_zero/);
  assert.match(ideal, /S1.*F_Prep.*S2.*F_KG.*F_Setup.*S_KG.*S_Setup.*F_ROT.*Adversary.*F_tsig/);
}));

test("an attack shows its script, its reasoning and its one slot", () => withPage(["gap-01-slot-reuse"], 0, async (page) => {
  assert.match(await page.textContent("#script"), /fn forge/);
  assert.match(await allText(page), /ssid 64 \(slot 0\)[^]*ssid 128 \(slot 0\)[^]*the same e and s[^]*computes the forgery/);
}));

test("a distinguisher's advantage has its own table", () => withPage(["seen-leak"], 0, async (page) => {
  assert.match(await page.textContent("#advantage"), /real world1\.000.*ideal world0\.[01].*between 0\.\d+ and 1\.000/);
}));

test("a link names the scenario, the session, the view and the row, and survives reload and Back", () => withPage(["refill", "two-of-two"], 0, async (page) => {
  await page.click("#overview a:text('refill')");
  await page.click("#session-1");
  await page.waitForSelector('#session-1[aria-current="true"]');
  await switchTo(page, "adversary");
  await page.click("#next");
  const isThere = async () => {
    await page.waitForSelector('#view-adversary[aria-current="true"]');
    assert.equal(new URL(page.url()).hash, "#scenario=refill&session=refill&view=adversary&row=2");
    assert.equal((await position(page))[0], 2);
  };
  await isThere();
  await page.reload();
  await isThere();
  await page.click("#list a:has-text('two-of-two')");
  await page.waitForSelector("h2:has-text('two-of-two')");
  await page.goBack();
  await isThere();
}));

test("a skipped scenario does not look like a failure", () => withPage(["two-of-two", "gap-01-slot-reuse", "--scheme", "bbs"], 0, async (page) => {
  await page.click("#overview a:text('gap-01-slot-reuse')");
  assert.match(await page.textContent(".notice.neutral"), /no failure/);
}));

for (const [name, viewport] of Object.entries(SIZES)) {
  test(`on a ${name}, the first difference is in sight and Next stays put`, () => withPage(["many-at-once", "withheld-share", "--flaw", "no-deadline"], 1, async (page) => {
    await page.click("#overview a:text('withheld-share')");
    assert.match(await page.textContent("#difference"), /outputs nothing in the real world, but aborts/);
    assert.match(await page.textContent("#checks"), /✗ tripssame-outcomes/);
    await page.click("#difference button");
    const box = (selector) => page.locator(selector).first().boundingBox();
    const [row, details] = [await box(".row.current:has(.marked)"), await box("#details")];
    assert.ok(row.y > 0 && row.y + row.height <= details.y && details.y + details.height <= viewport.height);
    if (shots) await page.screenshot({ path: join(shots, `${name}.png`) });

    await page.click("#list a:has-text('many-at-once')");
    await page.waitForSelector("h2:has-text('many-at-once')");
    await page.locator(".row").first().click();
    await page.click("#next");
    const [next, [start]] = [await box("#next"), await position(page)];
    for (let clicks = 0; clicks < 20; clicks++) await page.mouse.click(next.x + 5, next.y + 5);
    assert.deepEqual([await box("#next"), (await position(page))[0]], [next, start + 20]);
  }, { viewport }));

  test(`on a ${name}, ten parties fit and are legible in the dark`, () => withPage(["seven-of-ten"], 0, async (page) => {
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.notEqual(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(255, 255, 255)");
    for (const text of [".label span:visible", ".lanes .box", ".picture .box"]) assert.ok((await page.locator(text).first().boundingBox()).height >= 12);
    const [checks, traffic] = [await page.locator("#checks").boundingBox(), await page.locator("#traffic").boundingBox()];
    assert.ok(checks.x + checks.width <= traffic.x || checks.y + checks.height <= traffic.y);
    if (shots) await page.screenshot({ path: join(shots, `${name}-whole.png`), fullPage: true });
  }, { viewport, colorScheme: "dark" }));
}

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

const inCheckout = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const isInSight = (page, selector) => page.evaluate((selector) => {
  const { left, top, width, height } = document.querySelector(selector).getBoundingClientRect();
  return document.querySelector(selector).contains(document.elementFromPoint(left + width / 2, top + height / 2));
}, selector);

test("a box's definition is beside the run, and both sides of the picture reach the hybrid", () => withPage(["corrupt-client", inCheckout("examples/coin_toss/behaving.json")], 0, async (page) => {
  await page.click("#overview a:text('corrupt-client')");
  assert.match(await page.textContent("#definitions"), /What F_tsig does.*registered.*What F_Prep does/);
  const [run, definitions] = [await page.locator("#sequence").boundingBox(), await page.locator("#definitions").boundingBox()];
  assert.ok(run.x + run.width <= definitions.x && Math.abs(run.y - definitions.y) < 20);

  const real = page.locator(".picture").first();
  const hybrid = await real.locator(":scope > .trusted").boundingBox();
  for (const side of [0, 1]) {
    const wire = await real.locator(".sides .wire:last-child").nth(side).boundingBox();
    assert.ok(Math.abs(wire.y + wire.height - hybrid.y) < 1 && hybrid.x < wire.x && wire.x < hybrid.x + hybrid.width);
  }
  assert.match(await real.locator(".corrupt").textContent(), /Corrupt client/);
  assert.deepEqual(await page.locator(".lanes .corrupt").allTextContents(), ["Corrupt client", "Corrupt client"]);

  await page.click("#list a:has-text('behaving')");
  await page.waitForSelector("#definitions pre:has-text('fn functionality(box)')");
}));

test("a black box's page has its program and a changed message's original, and no ideal world", () => {
  const file = join(folder, "flipped.json");
  const flip = { party: 3, do: "tamper", at: 1, how: "flip" };
  writeFileSync(file, JSON.stringify({ parties: 3, threshold: 2, corrupt: [3], setup: [flip], expect: { setup: "any" } }));
  return withPage([file, "honest-with-p3", "--black-box", `python3 ${inCheckout("examples/python_dkg.py")}`], 0, async (page) => {
    assert.match(await page.textContent("main"), /No scenario here has an ideal world/);
    await page.click("#overview a:text('flipped')");
    assert.match(await page.textContent(".picture"), /python3 .*python_dkg.py/);
    await page.locator(".cell.tampered").first().click();
    const [original, sent] = await page.locator("#details dd").allTextContents();
    assert.ok(original.length === sent.length && original !== sent);
  });
});

test("after Back, the list is what the filter says, and a scenario starts at its top", () => withPage(["two-of-two", "refill", "many-at-once"], 0, async (page) => {
  const agree = async () => {
    const text = await page.inputValue("#filter");
    const names = ["many-at-once", "refill", "two-of-two"].filter((name) => name.includes(text));
    assert.deepEqual((await page.locator("#list a").allTextContents()).map((name) => name.slice(1)).sort(), names);
  };
  await page.click("#overview a:text('many-at-once')");
  await page.waitForSelector("h2:has-text('many-at-once')");
  await page.evaluate(() => scrollTo(0, 400));
  await page.fill("#filter", "two-of-two");
  await page.click("#list a");
  await page.waitForSelector("h2:has-text('two-of-two')");
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.evaluate(() => scrollTo(0, 300));
  await page.fill("#filter", "refill");
  await page.goBack();
  await page.waitForSelector("h2:has-text('many-at-once')");
  await agree();
  assert.equal(await page.evaluate(() => scrollY), 0);
  await page.goto("about:blank");
  await page.goBack();
  await page.waitForSelector("h2");
  await agree();
}));

test("stepping keeps the current row in sight, and each row's details start at their top", () => withPage(["shifted-delta"], 0, async (page) => {
  for (let rows = (await position(page))[1]; rows > 1; rows--) {
    await page.evaluate(() => { document.getElementById("details").scrollTop = 50; });
    await page.keyboard.press("ArrowRight");
    assert.ok(await isInSight(page, ".row.current"));
    assert.equal(await page.evaluate(() => document.getElementById("details").scrollTop), 0);
  }
}, { viewport: { width: 1000, height: 600 } }));

test("on a phone, Show finds an output of either world, and the choice of world lasts", () => withPage(["gap-06-unasked-signer", "gap-07-no-deadline"], 0, async (page) => {
  for (const name of ["gap-06-unasked-signer", "gap-07-no-deadline"]) {
    await page.click(`#list a:has-text('${name}')`);
    await page.waitForSelector(`h2:has-text('${name}')`);
    // The second time, the link is the present one.
    for (const _ of [1, 2]) {
      await page.evaluate(() => { document.getElementById("diagram").scrollTop = 0; });
      await page.click("#difference button");
      assert.match(await page.locator(".row.current .marked:visible").textContent(), /forgery|abort|pending/);
      assert.ok(await isInSight(page, ".row.current"));
    }
  }
  await page.goto(`${page.url().split("#")[0]}#scenario=gap-06-unasked-signer`);
  await page.waitForSelector("h2:has-text('gap-06')");
  await page.click("#flip");
  await switchTo(page, "adversary");
  await page.click("#next");
  await page.reload();
  assert.equal(await page.textContent("#flip"), "Show real");
  assert.ok(await page.locator(".heads .world-1").isVisible());
}, { viewport: SIZES.phone }));

test("the table of checks has room for its sentences at every width", () => withPage(["shifted-delta"], 0, async (page) => {
  for (const width of [720, 768, 901, 1024, 1200, 1400, 1600]) {
    await page.setViewportSize({ width, height: 900 });
    assert.ok((await page.locator("#checks td:last-child").first().boundingBox()).width > 250, width);
  }
}));
