import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { binary, folder, ninefold, visit } from "./support.js";

const CORPORA = ["1106", "1905", "2011", "2019"].map((end) => `puzzles_forum_hardest_${end}.txt`);
const PHONE = { viewport: { width: 390, height: 720 } };

for (const name of CORPORA) {
  copyFileSync(new URL("../../datasets/easy.txt", import.meta.url), join(folder, name));
}
ninefold(["bench", ...CORPORA, "-s", "lanes,bitboard,dlx", "--puzzles", "20", "--mode", "unique", "-j", "1", "--rounds", "3", "--out", "run"]);
const report = pathToFileURL(join(folder, "run", "report.html")).href;

async function assertInView(locator) {
  const { x, width } = await locator.boundingBox();
  assert.ok(x >= 0 && x + width <= PHONE.viewport.width, `${await locator.textContent()} spans ${x} to ${x + width}`);
}

test("a phone shows the ranking's ratios, and keeps the names while it scrolls", () => visit(report, async (page) => {
  const ranking = page.locator(".ranking .scroll").first();
  await assertInView(ranking.getByText("times the best"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  assert.ok(await ranking.evaluate((box) => { box.scrollLeft = box.scrollWidth; return box.scrollLeft; }) > 100);
  await assertInView(ranking.getByText("bitboard", { exact: true }));
}, PHONE));

test("the chart tells corpora apart whose names start alike", () => visit(report, async (page) => {
  const labels = await page.locator("svg").first().locator("text").allTextContents();
  assert.equal(new Set(labels.filter((label) => label.includes("puzz") && label.includes("…"))).size, CORPORA.length);
}));

const WRONG_ENGINE = `x=sed 's/.*/${"123456789".repeat(9)}/'`;
const TWIN = "sed 's/.*/NO SOLUTION/'";
writeFileSync(join(folder, "none.txt"), `${"12345678.........9".padEnd(81, ".")}\n`);
spawnSync(binary, ["bench", "none.txt", "-s", "none", "--mode", "unique", "-j", "1", "--rounds", "3", "--out", "failed",
  "--engine", WRONG_ENGINE, "--engine", `a=${TWIN}`, "--engine", `b=${TWIN}`, "--no-probe", "a", "--no-probe", "b"], { cwd: folder });
const failed = pathToFileURL(join(folder, "failed", "report.html")).href;

test("a phone shows a failed puzzle whole, with both answers, and a tie without scrolling", () => visit(failed, async (page) => {
  const grids = page.locator(".failed code");
  assert.deepEqual((await grids.allTextContents()).map((text) => text.length), [81, 81, "MULTIPLE SOLUTIONS".length]);
  for (const grid of await grids.all()) await assertInView(grid);
  await assertInView(page.locator(".ranking").getByText("no clear difference"));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
}, PHONE));

test("the contents lead to every section", () => visit(report, async (page) => {
  const targets = await page.locator("nav a").evaluateAll((links) => links.map((link) => document.querySelector(link.hash).textContent));
  assert.deepEqual(targets, await page.locator("h2").allTextContents());
  assert.ok(targets.includes("Puzzle by puzzle: mode unique"));
}));
