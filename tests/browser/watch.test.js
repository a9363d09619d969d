import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { folder, ninefold, visit } from "./support.js";

// Locked candidates find something in it, and no technique solves it.
const PUZZLE = ".9.3...4.....7..6..31..6.........1......64.7..7......3..21.8..5..8.9.......4.7...";
const NAME = "<b>x";

function record(...flags) {
  writeFileSync(join(folder, NAME), PUZZLE);
  ninefold(["watch", NAME, "-o", "page.html", ...flags]);
  return pathToFileURL(join(folder, "page.html")).href;
}

const drawing = (page) => page.evaluate(() => ["grid", "matrix"].map((id) => {
  return [...document.querySelectorAll(`#${id} *`)].map((it) => [...it.classList].sort() + it.textContent).join();
}));
const grid = (page) => page.$$eval(".cell b", (cells) => cells.map((cell) => cell.textContent || ".").join(""));
const count = (page, selector) => page.locator(selector).count();

async function skipTo(page, sentence) {
  while (!sentence.test(await page.textContent("#sentence"))) {
    assert.equal(await count(page, "#sentence.end"), 0, `no step says ${sentence}`);
    await page.keyboard.press("g");
  }
}

for (const strategy of ["dlx", "bitboard", "human"]) {
  test(`${strategy} guesses, backtracks and ends in the solution`, () => visit(record("-s", strategy, "--max-steps", "50000"), async (page) => {
    assert.deepEqual([await count(page, ".area"), await count(page, ".constraint"), await count(page, ".constraint i")], [4, 324, 2916]);
    assert.equal(await grid(page), PUZZLE);
    assert.equal(await page.textContent("#source"), `${NAME}:1`);

    await skipTo(page, /so guess/);
    assert.equal(await page.textContent("#guesses"), "1");
    await skipTo(page, /dead end/);
    assert.equal(await count(page, ".constraint.focus i.out"), 9);
    const [stuck, covered] = [await drawing(page), await count(page, "#matrix .covered")];
    assert.equal(covered, 4 * (await grid(page)).replaceAll(".", "").length);
    await page.click("#forward");
    assert.match(await page.textContent("#sentence"), /^Take back the guess/);
    assert.ok(await count(page, "#matrix .covered") < covered);
    assert.ok(await count(page, "#matrix i.fresh:not(.out, .chosen)") > 0);
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await drawing(page), stuck);

    await page.keyboard.press("End");
    assert.match(await page.textContent("#sentence"), /^Nothing is left to try.*exactly one solution/);
    assert.equal(await grid(page), ninefold(["solve"], PUZZLE).trim());
    assert.equal(await count(page, "#matrix .covered"), 324);
  }));
}

test("an elimination by locked candidates shows in all four areas", () => visit(record("-s", "human"), async (page) => {
  await skipTo(page, /^Locked candidates/);
  const [, digit, row, column] = (await page.textContent("#sentence")).match(/rules out (\d) in r(\d)c(\d)/);
  const marks = `#matrix i[data-n="${(row - 1) * 81 + (column - 1) * 9 + (digit - 1)}"]`;
  assert.equal(await count(page, `${marks}.out.fresh`), 4);
  await page.click("#back");
  assert.equal(await count(page, `${marks}:not(.out)`), 4);
}));

test("pointing at a candidate lights its constraints and its cell", () => visit(record(), async (page) => {
  await page.locator('i[data-n="294"]').last().hover();
  assert.deepEqual(await page.locator(".constraint.lit b").allTextContents(), ["r4c6", "r4·7", "c6·7", "b5·7"]);
  assert.equal(await count(page, ".cell.lit:nth-child(33)"), 1);
}));

test("it plays to the end of a run that is cut, and says so", () => visit(record("--max-steps", "12"), async (page) => {
  await page.selectOption("#speed", "100");
  await page.click("#play");
  await page.waitForSelector("#sentence.end");
  assert.match(await page.textContent("#sentence"), /cut here, after 12 steps/);
  assert.equal(await page.textContent("#play"), "Play");
  await page.locator("#timeline").fill("3");
  assert.equal(await page.textContent("#step"), "3");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}, { viewport: { width: 360, height: 740 } }));
