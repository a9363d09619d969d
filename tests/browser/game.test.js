import assert from "node:assert/strict";
import { test } from "node:test";

import { PASSWORD, begin, cell, enterAccount, grid, logOut, loseReply, read, shown, startServer, typeAll } from "./playing.js";
import { visit } from "./support.js";

const NAME = "<img src=x onerror=alert(1)>";

const url = await startServer();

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

  await loseReply(page, "**/submit");
  await page.bringToFront();
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "cannot be reached");
  await page.click("#submit");
  await shown(page, "#message", "You scored");
  await shown(page, "#solutions .own", "Easy");
  const [, , , time, score] = await page.locator("#solutions .own td").allTextContents();
  assert.deepEqual([await page.textContent("#message"), await page.textContent("#timer")], [`Solved in ${time}. You scored ${score}.`, time]);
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
  await shown(page, "#message", "Your session has ended. Log in as ada");
  await enterAccount(other, "Sign up", "bo");
  await other.request.get(`${url}api/v1/play/replay?board_id=${id}`);
  await other.reload();
  assert.equal((await read(other, `board ${id}`))[0], puzzle);

  await shown(page, "#player", "bo: 0 points");
  await page.bringToFront();

  await logOut(page);
  await enterAccount(page, "Log in", "ada");
  await page.click(`text=Resume Easy, board ${id}`);
  assert.equal((await read(page, `board ${id}`))[0], entered);
  await cell(page, blanks.at(-1)).click();
  await page.keyboard.press(solution[blanks.at(-1)]);
  await shown(page, "#player", "from 1 game.");
}));

test("a guest who signs up in another tab keeps its entries and its game", () => visit(url, async (page) => {
  const other = await page.context().newPage();
  await other.goto(url);
  await shown(other, "#title", "Choose a level");
  const [, solution, blanks] = await begin(page);
  await enterAccount(other, "Sign up", "dee");
  await page.bringToFront();
  await shown(page, "#player", "dee: ");
  await typeAll(page, solution, blanks[0], blanks.at(-1) - 1);
  await other.reload();
  assert.equal((await read(other, "Easy"))[0], await grid(page));
  await other.close();

  await cell(page, blanks.at(-1)).click();
  await page.keyboard.press(solution[blanks.at(-1)]);
  await shown(page, "#player", /dee: \d+ points from 1 game/);
}));

test("a move that is made while another tab signs up is kept", () => visit(url, async (page) => {
  const [, solution, [first, second]] = await begin(page);
  await page.keyboard.press(solution[first]);
  const other = await page.context().newPage();
  await other.goto(url);
  await shown(other, "#title", "Easy");

  // This tab does not learn of the account until the other has handed the guest's entries over.
  await page.route("**/play/**", () => {});
  await other.route("**/play/entries", async (route) => {
    if (route.request().postData().includes("copy=")) {
      await cell(page, second).click();
      await page.keyboard.press(solution[second]);
      await other.waitForFunction((index) => {
        return Object.values(localStorage).some((text) => index in JSON.parse(text).entries);
      }, second);
    }
    await route.continue();
  });
  await enterAccount(other, "Sign up", "eve");
  await cell(other, second).filter({ hasText: solution[second] }).waitFor();
  assert.equal(await cell(other, first).textContent(), solution[first]);
}));

test("entries that an older version saved go to the player whose game they are", () => visit(url, async (page) => {
  const [puzzle, solution, [first, second]] = await begin(page);
  const entries = [...puzzle].map((digit, index) => ({ digit: Number(index === first ? solution[first] : digit) || 0, notes: 0 }));
  entries[second].notes = 0b1010;
  const old = [puzzle, ".".repeat(81)].map((skeleton) => ({ skeleton, entries, history: [[[first, { digit: 0, notes: 0 }]]] }));
  await page.evaluate((text) => localStorage.setItem("ninefold-boards", text), JSON.stringify(old));
  await page.reload();
  await shown(page, ".cell:not(.clue)", solution[first]);
  const { game } = await (await page.request.get(`${url}api/v1/play/state`)).json();
  assert.deepEqual(game.entries, { [first]: solution[first], [second]: "n13" });
  await page.keyboard.press("u");
  assert.equal(await grid(page), puzzle);
  assert.ok(await page.evaluate(() => Object.keys(localStorage).some((key) => key.includes(".".repeat(81)))), "the other waits");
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

  for (const [width, height] of [[390, 720], [844, 390], [960, 540], [1024, 700], [1366, 650]]) {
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

test("a double click starts or resumes one game", () => visit(url, async (page) => {
  await page.dblclick("nav >> text=Easy", { delay: 100 });
  await shown(page, "#title", "Easy");
  await page.click("nav >> text=Hard");
  await shown(page, "#title", "Hard");
  await page.dblclick("text=Resume Easy", { delay: 100 });
  await shown(page, "#unfinished", "Resume Hard");
  const { game, unfinished } = await (await page.request.get(`${url}api/v1/play/overview`)).json();
  assert.deepEqual([game.difficulty, unfinished.length], [1, 2]);
}));

test("shortcuts work with Caps Lock and on a Russian layout, and Undo goes to its cell", () => visit(url, async (page) => {
  const [puzzle, , blanks] = await begin(page);
  const press = (init) => page.evaluate((it) => document.body.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, ...it })), init);
  for (const undo of [{ key: "Z", code: "KeyZ", ctrlKey: true }, { key: "я", code: "KeyZ", ctrlKey: true }, { key: "Г", code: "KeyU" }]) {
    await cell(page, blanks[3]).click();
    await page.keyboard.press("5");
    await cell(page, blanks[9]).click();
    await press(undo);
    assert.equal(await grid(page), puzzle, undo.key);
    assert.ok(await cell(page, blanks[3]).evaluate((it) => it.matches(".selected:focus")));
  }
  await press({ key: "т", code: "KeyN" });
  assert.equal(await page.getAttribute("#notes", "aria-pressed"), "true");
}));

test("a guest who signs up keeps the score, and notes mode stays with its player", () => visit(url, async (page) => {
  const [, solution, blanks] = await begin(page);
  await typeAll(page, solution, blanks[0], blanks.at(-1));
  await shown(page, "#message", "You scored");
  const [score] = (await page.textContent("#message")).match(/\d+(?=\.$)/);
  await enterAccount(page, "Sign up", "Zoe ❤️");
  await shown(page, "#player", `Zoe ❤️: ${score} points from 1 game.`);
  await page.click("#notes");
  await logOut(page);
  assert.equal(await page.getAttribute("#notes", "aria-pressed"), "false");
}));
