// @ts-check
// Checks the pages that main.rs wrote to $PAGES. With $SCREENSHOTS set, it saves pictures of them there.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import axe from "axe-core";
import { chromium } from "playwright-core";

const { PAGES = "", MARKUP = "", PATH = "", SCREENSHOTS } = process.env;
const WIDTHS = { wide: 1040, phone: 320 };

const executablePath = PATH.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)))
  .find(existsSync);
assert.ok(executablePath, "there is no chromium on PATH");
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(() => browser.close());
const page = await browser.newPage({ offline: true });

/** @type {string[]} Whatever a page fetched, ran or complained of. */
const incidents = [];
page.on("request", (request) => request.isNavigationRequest() || incidents.push(request.url()));
page.on("console", (message) => incidents.push(message.text()));

/** @param {string} name @returns {Promise<void>} */
async function open(name) {
  await page.goto(pathToFileURL(join(PAGES, `${name}.html`)).href);
}

/** @param {number} presses @returns {Promise<string[]>} The id, or else the text, of each stop of the Tab key. */
async function tabOrder(presses) {
  const stops = [];
  while (stops.length < presses) {
    await page.keyboard.press("Tab");
    stops.push(await page.locator(":focus").evaluate((it) => it.id || it.textContent || ""));
  }
  return stops;
}

/** @returns {Promise<{disabled: boolean, description: string}>} What Chromium tells a screen reader of Approve. */
async function approveAsHeard() {
  const session = await page.context().newCDPSession(page);
  const { nodes } = await session.send("Accessibility.getFullAXTree");
  const button = nodes.find((node) => node.role?.value === "button" && node.name?.value === "Approve");
  assert.ok(button, "there is no Approve button");
  const disabled = button.properties?.some((it) => it.name === "disabled" && it.value.value) ?? false;
  return { disabled, description: button.description?.value ?? "" };
}

/** @returns {Promise<string[]>} Each rule of axe-core that the page breaks, and where. */
async function violations() {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const results = await page.evaluate("axe.run()");
  assert.ok(results.passes.some((rule) => rule.id === "color-contrast"));
  return results.violations.map((rule) => `${rule.id}: ${rule.nodes.map((node) => node.html).join(" ")}`);
}

const BEFORE_THE_DECISION = ["Claims", "Refusal", "Grounds", "Decision", "claims", "refusal", "The second pass in full"];

test("the keyboard meets the refusal first, and ends at the reason for the stop", async () => {
  await open("stopped");
  assert.deepEqual(await tabOrder(8), [...BEFORE_THE_DECISION, "stop-reason"]);
  await open("stopped");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.match(await page.locator(":focus").innerText(), /^Refusal: the objections.*I would not ship this/s);
});

test("a disabled Approve says why", async () => {
  for (const { name, reason } of [
    { name: "stopped", reason: /^Stopped\..*C3.*no way to undo/ },
    { name: "open", reason: /kept C3.*not ruled on C1 or C4/ },
    { name: "blank", reason: /no owner/ },
  ]) {
    await open(name);
    const { disabled, description } = await approveAsHeard();
    assert.ok(disabled, name);
    assert.match(description, reason);
  }
});

test("Approve shows the edit to make by hand", async () => {
  await open("ready");
  assert.deepEqual(await approveAsHeard(), { disabled: false, description: "" });
  assert.deepEqual(await tabOrder(8), [...BEFORE_THE_DECISION, "Approve"]);
  const edit = page.getByText('"retry_allowed": true');
  assert.ok(await edit.isHidden());
  await page.keyboard.press("Enter");
  assert.ok(await edit.isVisible());
  assert.deepEqual(await violations(), []);
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, "edit.png") });
  await page.keyboard.press("Escape");
  assert.ok(await edit.isHidden());
});

test("paper shows what the screen folds away", async () => {
  await open("ready");
  await page.emulateMedia({ media: "print" });
  assert.ok(await page.getByText('"retry_allowed": true').isVisible());
  assert.match(await page.locator("details").innerText(), /C4: stands/);
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, "print.png"), fullPage: true });
  await page.emulateMedia({ media: null });
});

test("a Markdown refusal is drawn, with its objections first and its HTML as text", async () => {
  await open("markdown");
  assert.deepEqual(await page.locator("#claims h3").allInnerTexts(), ["C2", "C3", "C4"]);
  assert.equal(await page.locator("#refusal li").count(), 3);
  assert.equal(await page.locator("#refusal table").count(), 1);
  assert.equal(await page.locator("main a, main img").count(), 0);
  assert.match(await page.locator("#refusal pre").innerText(), /<a href="\/undo">/);
});

test("markup in a field stays text", async () => {
  await open("markup");
  assert.equal(await page.locator("img, script").count(), 0);
  assert.equal(await page.title(), `Refusal review: decision_id ${MARKUP}`);
  assert.equal(await page.locator("#refusal blockquote").innerText().then((it) => it.trim()), MARKUP);
  const text = await page.locator("body").innerText();
  for (const key of ["owner", "user_moment", "harm_if_wrong", "stops", "noise", "evidence", "hypotheses"]) {
    assert.ok(text.includes(`${key} ${MARKUP}`), key);
  }
  assert.deepEqual(incidents, []);
});

for (const name of ["stopped", "open", "ready", "blank", "markup", "markdown"]) {
  test(`the ${name} page fits the screen and breaks no accessibility rule`, async () => {
    await open(name);
    for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
      for (const [screen, width] of Object.entries(WIDTHS)) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        const path = SCREENSHOTS && join(SCREENSHOTS, `${name}-${colorScheme}-${screen}.png`);
        if (path) await page.screenshot({ path, fullPage: true });
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
        // Colours follow the scheme alone and layout the width alone, so two slow audits cover all four.
        if ((colorScheme === "light") === (screen === "wide")) assert.deepEqual(await violations(), [], screen);
      }
    }
  });
}
