import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { folder, ninefold, visit } from "./support.js";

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
