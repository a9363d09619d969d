import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";

import { binary, folder, ninefold, visit } from "./support.js";

const NAME = "<img src=x onerror=alert(1)>";

const server = spawn(binary, ["serve", "--listen", "127.0.0.1:0"], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
const [url] = String(await once(server.stdout, "data")).match(/http\S+/);
after(() => server.kill());

const grid = (page) => page.$$eval(".cell", (cells) => {
  return cells.map((cell) => (!cell.matches(".noted") && cell.textContent) || ".").join("");
});
const cell = (page, index) => page.locator(".cell").nth(index);
const shown = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

/** The puzzle on the page, its solution and its blanks. */
async function read(page, title) {
  await shown(page, "#title", title);
  const puzzle = await grid(page);
  const blanks = [...puzzle].flatMap((digit, index) => (digit === "." ? [index] : []));
  return [puzzle, ninefold(["solve"], puzzle).trim(), blanks];
}

/** It starts in the selected cell, which is `first`. */
async function typeAll(page, solution, first, last) {
  for (let index = first; index <= last; index++) {
    await page.keyboard.press(solution[index]);
    await page.keyboard.press("ArrowRight");
    if (index % 9 === 8) await page.keyboard.press("ArrowDown");
  }
}

test("a game by keyboard, through a reload, to the leaderboard", () => visit(url, async (page) => {
  await shown(page, "#title", "Easy");
  await page.fill("[name=username]", NAME);
  await page.fill("[name=password]", "short");
  await page.click("text=Create account");
  await shown(page, "#account-message", "8 to 256");
  await page.fill("[name=password]", "correct horse");
  await page.click("text=Create account");
  await shown(page, "#player", "0 points");
  await page.click("nav >> text=Medium");
  const [puzzle, solution, [first, ...others]] = await read(page, "Medium");

  await page.keyboard.press("Shift+Digit3");
  await page.keyboard.type("n7n");
  assert.equal(await cell(page, first).textContent(), "37");
  const clash = await page.locator(".cell.peer.clue").first().textContent();
  await page.keyboard.press(clash);
  assert.ok(await page.locator(".clash").count() >= 2);

  await page.reload();
  await shown(page, "#title", "Medium");
  assert.equal(await cell(page, first).textContent(), clash);
  await page.keyboard.press("u");
  assert.deepEqual([await cell(page, first).textContent(), await page.locator(".clash").count(), await grid(page)], ["37", 0, puzzle]);
  await page.keyboard.press("Enter");
  await shown(page, "#message", "still empty");

  await typeAll(page, solution, first, others.at(-1));
  await shown(page, "#message", "You scored");
  const [score] = (await page.textContent("#message")).match(/\d+(?=\.$)/);
  const row = await page.locator("#solutions .own td").allTextContents();
  assert.deepEqual([row[0], row[1], row[3]], [NAME, "Medium", score]);
  assert.deepEqual(await page.locator("#users td").allTextContents(), [NAME, "1", score]);
  assert.equal(await page.locator("img").count(), 0);
}, { expected: /status of 400/ }));

test("a guest on a phone replays a board from the leaderboard by touch", () => visit(url, async (page) => {
  await shown(page, "#title", "Easy");
  await page.tap("#solutions button");
  const [, solution, blanks] = await read(page, "Medium");
  for (const index of blanks) {
    await cell(page, index).tap({ force: true });
    await page.locator("#digits button").nth(solution[index] - 1).tap({ force: true });
  }
  await shown(page, "#solutions .own", "Guest ");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
}, { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true }));

test("two tabs and a lost reply cost no entry and no score", () => visit(url, async (page) => {
  const [, solution, blanks] = await read(page, "Easy");
  const other = await page.context().newPage();
  await other.goto(url);
  await shown(other, "#title", "Easy");
  await other.click("nav >> text=Hard");
  const [, , [blank]] = await read(other, "Hard");
  await other.keyboard.press("5");

  await page.route("**/submit", async (route) => {
    const response = await route.fetch();
    await (response.ok() ? route.abort() : route.fulfill({ response }));
  }, { times: 2 });
  await page.bringToFront();
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "cannot be reached");
  await page.click("#submit");
  await shown(page, "#message", "already recorded");
  assert.equal(await page.locator("#solutions .own").count(), 1);

  const [id] = (await other.textContent("#title")).match(/\d+/);
  await other.request.get(`${url}api/v1/play/replay?board_id=${id}`);
  await other.reload();
  await shown(other, "#title", "Hard");
  assert.equal(await cell(other, blank).textContent(), "5");
}, { expected: /status of 412|ERR_FAILED/ }));
