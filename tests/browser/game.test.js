import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";

import { binary, folder, ninefold, visit } from "./support.js";

const NAME = "<img src=x onerror=alert(1)>";
const PASSWORD = "correct horse";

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

async function begin(page) {
  await page.click("nav >> text=Easy");
  return read(page, "Easy");
}

async function enterAccount(page, choice, name) {
  await page.click(`#account-choices >> text=${choice}`);
  await page.fill("[name=username]", name);
  await page.fill("[name=password]", PASSWORD);
  await page.keyboard.press("Enter");
  await shown(page, "#player", `${name}: `);
}

async function logOut(page) {
  await page.click("#logout");
  await shown(page, "#player", "You play as a guest");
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
  await shown(page, "#title", "Choose a level");
  await shown(page, "#solutions-note", "None yet");
  assert.deepEqual(await page.context().cookies(), [], "no clock has started");
  await page.click("text=Sign up");
  await shown(page, "#password-rule", "8 characters");
  await page.fill("[name=username]", NAME);
  await page.fill("[name=password]", "short");
  await page.keyboard.press("Enter");
  await shown(page, "#account-message", "8 to 256");
  await page.fill("[name=password]", PASSWORD);
  await page.keyboard.press("Enter");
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
  await shown(page, "#solutions .own", "Medium");
  const row = await page.locator("#solutions .own td").allTextContents();
  assert.deepEqual([row[0], row[1], row[2], row[4]], ["1", NAME, "Medium", score]);
  assert.deepEqual(await page.locator("#users td").allTextContents(), ["1", NAME, "1", score]);
  assert.equal(await page.locator("img").count(), 0);

  await logOut(page);
  assert.equal(await page.textContent("#message"), "");
}, { expected: /status of 400/ }));

test("a guest on a phone replays a board from the leaderboard by touch", () => visit(url, async (page) => {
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
  const [, solution, blanks] = await begin(page);
  const other = await page.context().newPage();
  await other.goto(url);
  await shown(other, "#title", "Easy");
  await other.click("nav >> text=Hard");
  const [, , [blank]] = await read(other, "Hard");
  await other.keyboard.press("5");

  await page.route("**/submit", async (route) => {
    await route.fetch();
    await route.abort();
  }, { times: 1 });
  await page.bringToFront();
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "cannot be reached");
  await page.click("#submit");
  await shown(page, "#message", "already recorded");
  await shown(page, "#solutions .own", "Easy");
  assert.equal(await page.locator("#solutions .own").count(), 1);

  await page.click("text=Resume Hard");
  await shown(page, "#title", "Hard");
  assert.equal(await cell(page, blank).textContent(), "5");
}, { expected: /ERR_FAILED/ }));

test("a game is its player's alone, and waits for that player after a logout", () => visit(url, async (page) => {
  const [puzzle, solution, blanks] = await begin(page);
  const [id] = (await page.textContent("#title")).match(/\d+/);
  await typeAll(page, solution, blanks[0], blanks.at(-1) - 1);
  const entered = await grid(page);
  await enterAccount(page, "Sign up", "ada");
  assert.equal(await grid(page), entered);

  const other = await page.context().newPage();
  await other.goto(url);
  await logOut(other);
  await enterAccount(other, "Sign up", "bo");
  await other.request.get(`${url}api/v1/play/replay?board_id=${id}`);
  await other.reload();
  assert.equal((await read(other, `board ${id}`))[0], puzzle);

  await page.bringToFront();
  await cell(page, blanks.at(-1)).click();
  await page.keyboard.press(solution[blanks.at(-1)]);
  await shown(page, "#message", "session has ended");
  await shown(page, "#player", "bo: 0 points");

  await logOut(page);
  await enterAccount(page, "Log in", "ada");
  await page.click(`text=Resume Easy, board ${id}`);
  await shown(page, "#message", "You scored");
  await shown(page, "#player", "from 1 game.");
}, { expected: /status of 401/ }));

test("a guest who signs up in another tab keeps its entries and its game", () => visit(url, async (page) => {
  const other = await page.context().newPage();
  await other.goto(url);
  await shown(other, "#title", "Choose a level");
  const [, solution, blanks] = await begin(page);
  await enterAccount(other, "Sign up", "dee");
  await page.bringToFront();
  await typeAll(page, solution, blanks[0], blanks.at(-1) - 1);
  await other.reload();
  assert.equal((await read(other, "Easy"))[0], await grid(page));

  await cell(page, blanks.at(-1)).click();
  await page.keyboard.press(solution[blanks.at(-1)]);
  await shown(page, "#player", /dee: \d+ points from 1 game/);
}));

test("entries that an older version saved go to the player whose game they are", () => visit(url, async (page) => {
  const [puzzle, solution, [first]] = await begin(page);
  const entries = [...puzzle].map((digit, index) => ({ digit: Number(index === first ? solution[first] : digit) || 0, notes: 0 }));
  const old = [puzzle, "another"].map((skeleton) => ({ skeleton, entries, history: [] }));
  await page.evaluate((text) => localStorage.setItem("ninefold-boards", text), JSON.stringify(old));
  await page.reload();
  await shown(page, ".cell:not(.clue)", solution[first]);
  assert.ok(await page.evaluate(() => !("player" in JSON.parse(localStorage.getItem("ninefold-boards"))[1])));
}));

test("a slow request shows, holds up no submit, and ends", () => visit(url, async (page) => {
  await page.clock.install();
  const [, solution, blanks] = await begin(page);
  await page.route("**/play/new*", () => {});
  await page.click("nav >> text=Hard");
  await shown(page, "#message", "Waiting for the server");
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "You scored");
  await page.clock.fastForward(10_000);
  await shown(page, "#message", "did not answer in time");
}));

test("the lists show one's own rank below the top, and say when they fail to load", () => visit(url, async (page) => {
  const own = { rank: 57, id: 99, display_name: "cy", board_id: 1, difficulty: 1, solution_duration_secs: 60_000, score: 1 };
  const user = { username: "cy", points_total: 1, games_total: 1 };
  await page.route("**/overview", (route) => route.fulfill({ json: { player: 9, guest: -9, display_name: "cy", user, game: null, unfinished: [] } }));
  await page.route("**/standing", (route) => route.fulfill({ json: { solutions: [own], user: { rank: 12, ...user } } }));
  await page.reload();
  await shown(page, "#solutions tr.own:last-child", /^57cy/);
  await shown(page, "#users tr.own:last-child", /^12cy/);
  await shown(page, "#player", "cy: 1 point from 1 game.");

  await page.route("**/check/leaderboard*", (route) => route.abort());
  await page.reload();
  await shown(page, "#solutions-note", "could not be loaded");
}, { expected: /ERR_FAILED/ }));

test("Enter submits after a click on a tool, Undo ends a clash, and all of it is in view", () => visit(url, async (page) => {
  const [, solution, blanks] = await begin(page);
  await page.keyboard.press(String((solution[blanks[0]] % 9) + 1));
  await page.click("#notes");
  await page.keyboard.press("Enter");
  await shown(page, "#message", "still empty");
  await page.click("#notes");
  await cell(page, blanks[1]).click();
  await typeAll(page, solution, blanks[1], blanks.at(-1));
  await page.keyboard.press("Enter");
  await shown(page, "#message", "digits clash");

  for (const [width, height] of [[390, 720], [844, 390], [1024, 700], [1366, 650]]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, 0));
    for (const part of ["#board", "#digits", "#tools", "#message"]) {
      const box = await page.locator(part).boundingBox();
      assert.ok(box.y + box.height <= height && box.x + box.width <= width, `${part} at ${width}x${height}`);
    }
  }
  await page.click("#undo");
  assert.equal(await page.textContent("#message"), "");
}));
