// No entry is lost: to a login, to another player or device, or to a server that is away.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { begin, cell, enterAccount, grid, logOut, loseReply, read, shown, startServer, stopServer, typeAll } from "./playing.js";
import { folder, visit } from "./support.js";

const FAILURES = { expected: /ERR_FAILED|ERR_CONNECTION/ };

const url = await startServer();

const boardId = async (page) => (await page.textContent("#title")).match(/\d+/)[0];
const showsGrid = (page, text) => page.waitForFunction((wanted) => {
  return [...document.querySelectorAll(".cell")].map((it) => it.textContent || ".").join("") === wanted;
}, text);

/** Waits until the server has so many entries in the open game. */
async function sent(page, count) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; ) {
    const { game } = await (await page.request.get(`${url}api/v1/play/state`)).json();
    if (Object.keys(game.entries).length === count) return;
  }
  assert.fail(`the server never had ${count} entries`);
}

test("a guest's copy never replaces a fuller one without asking", () => visit(url, async (page) => {
  const [puzzle, solution, blanks] = await begin(page);
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "You scored");
  await enterAccount(page, "Sign up", "first");
  await logOut(page);

  await enterAccount(page, "Sign up", "ada");
  const playBoard = async () => {
    await page.click("#solutions button");
    await shown(page, "#title", "Easy");
  };
  await playBoard();
  await typeAll(page, solution, blanks[0], blanks[29]);
  const thirty = await grid(page);
  const playAsGuest = async (move) => {
    await logOut(page);
    await playBoard();
    assert.equal(await grid(page), puzzle);
    await cell(page, blanks[35]).click();
    await page.keyboard.press(move);
    const own = await grid(page);
    await enterAccount(page, "Log in", "ada");
    await showsGrid(page, thirty);
    return own;
  };
  await playAsGuest("u");
  assert.ok(await page.isHidden("#other-copy"));

  await playAsGuest("5");
  await shown(page, "#other-copy", "1 cell filled");
  await page.click("text=Keep this copy");
  await page.waitForSelector("#other-copy", { state: "hidden" });
  assert.equal(await grid(page), thirty);

  const ofGuest = await playAsGuest("6");
  await page.click("text=Use the other");
  await showsGrid(page, ofGuest);
  await page.click("#undo");
  assert.equal(await grid(page), thirty);
}));

test("every unfinished game is offered, and one player's many boards erase nothing of another's", () => visit(url, async (page) => {
  await enterAccount(page, "Sign up", "bo");
  const [, solution, blanks] = await begin(page);
  // These entries stay in the browser alone.
  await page.route("**/entries", (route) => route.abort());
  await typeAll(page, solution, blanks[0], blanks[4]);
  const entered = await grid(page);
  await logOut(page);
  await page.unroute("**/entries");

  for (let count = 0; count < 22; count++) {
    const before = await page.textContent("#title");
    await page.click("nav >> text=Easy");
    await page.waitForFunction((old) => document.getElementById("title").textContent !== old, before);
    await page.keyboard.press("1");
  }
  assert.equal(await page.locator("#unfinished li").count(), 21);
  page.once("dialog", (dialog) => dialog.dismiss());
  await page.click("text=Discard");
  page.once("dialog", (dialog) => dialog.accept());
  await page.click("text=Discard");
  await page.waitForFunction(() => document.querySelectorAll("#unfinished li").length === 20);

  await enterAccount(page, "Log in", "bo");
  await page.click("#unfinished li:has-text('5 cells filled') >> text=Resume");
  await showsGrid(page, entered);
  await sent(page, 5);
}, FAILURES));

test("a second device resumes the entries, also of practice, and both add to them", () => visit(url, async (page) => {
  await enterAccount(page, "Sign up", "cy");
  const [, solution, blanks] = await begin(page);
  const id = await boardId(page);
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await page.click("#solutions .own button");
  await read(page, "practice");
  await typeAll(page, solution, blanks[0], blanks[9]);
  await sent(page, 10);

  await visit(url, async (other) => {
    await enterAccount(other, "Log in", "cy");
    await other.click(`text=Resume Easy, board ${id}, practice`);
    await showsGrid(other, await grid(page));
    await cell(other, blanks[20]).click();
    await other.keyboard.press(solution[blanks[20]]);
    await sent(other, 11);
  });
  await cell(page, blanks[21]).click();
  await page.keyboard.press(solution[blanks[21]]);
  await shown(page, `.cell:nth-child(${blanks[20] + 1})`, solution[blanks[20]]);
  await sent(page, 12);
}));

test("a grid that is finished while the server is away is sent when it is back", () => visit(url, async (page) => {
  const [, solution, blanks] = await begin(page);
  await stopServer();
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "cannot be reached");
  await page.click("#account-choices >> text=Log in");
  await page.fill("[name=username]", "nobody");
  await page.fill("[name=password]", "nothing");
  await page.keyboard.press("Enter");
  await shown(page, "#account-message", "cannot be reached");
  const time = await page.textContent("#timer");
  await page.waitForTimeout(1500);
  assert.equal(await page.textContent("#timer"), time);

  await startServer(new URL(url).host);
  await shown(page, "#message", "You scored");
  assert.doesNotMatch(await page.innerText("body"), /cannot be reached/);
}, FAILURES));

test("a server that has gone back to a backup gets the later entries again", () => visit(url, async (page) => {
  const [, solution, blanks] = await begin(page);
  const copyWhileStopped = async (from, to) => {
    await stopServer();
    copyFileSync(join(folder, from), join(folder, to));
    await startServer(new URL(url).host);
  };
  await copyWhileStopped("ninefold.db", "backup.db");
  await typeAll(page, solution, blanks[0], blanks[7]);
  await sent(page, 8);
  await copyWhileStopped("backup.db", "ninefold.db");
  await page.reload();
  await sent(page, 8);
}, FAILURES));

test("a lost reply to an entry or to a submit is made up for without a click", () => visit(url, async (page) => {
  const [, solution, blanks] = await begin(page);
  await loseReply(page, "**/entries");
  await loseReply(page, "**/submit");
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "You scored");
}, FAILURES));

test("the page shows the right player even if the request after a login or a logout fails", () => visit(url, async (page) => {
  await begin(page);
  const title = await page.textContent("#title");
  await page.route("**/overview", (route) => route.abort());
  await enterAccount(page, "Sign up", "dee");
  await page.unroute("**/overview");
  await shown(page, "#title", title);

  await page.route("**/overview", (route) => route.abort());
  await logOut(page);
  assert.deepEqual([await grid(page), await page.isHidden("#logout")], [".".repeat(81), true]);
  await page.unroute("**/overview");

  await enterAccount(page, "Log in", "dee");
  await loseReply(page, "**/logout");
  await logOut(page);
}, FAILURES));
