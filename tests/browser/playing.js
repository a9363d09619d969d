// A game server, and a player's moves on its page.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";

import { binary, folder, ninefold } from "./support.js";

export const PASSWORD = "correct horse";

let server;

/** Returns its address. */
export async function startServer(address = "127.0.0.1:0") {
  server = spawn(binary, ["serve", "--listen", address], { cwd: folder, stdio: ["ignore", "pipe", "inherit"] });
  return String(await once(server.stdout, "data")).match(/http\S+/)[0];
}

export async function stopServer() {
  server.kill();
  await once(server, "exit");
}

after(() => server.kill());

export const grid = (page) => page.$$eval(".cell", (cells) => {
  return cells.map((cell) => (!cell.matches(".noted") && cell.textContent) || ".").join("");
});
export const cell = (page, index) => page.locator(".cell").nth(index);
export const shown = (page, selector, text) => page.locator(selector).filter({ hasText: text }).first().waitFor();

/** The puzzle on the page, its solution and its blanks. */
export async function read(page, title) {
  await shown(page, "#title", title);
  const puzzle = await grid(page);
  const blanks = [...puzzle].flatMap((digit, index) => (digit === "." ? [index] : []));
  return [puzzle, ninefold(["solve"], puzzle).trim(), blanks];
}

export async function begin(page) {
  await page.click("nav >> text=Easy");
  return read(page, "Easy");
}

export async function enterAccount(page, choice, name) {
  await page.click(`#account-choices >> text=${choice}`);
  await page.fill("[name=username]", name);
  await page.fill("[name=password]", PASSWORD);
  await page.keyboard.press("Enter");
  await shown(page, "#player", `${name}: `);
}

export async function logOut(page) {
  await page.click("#logout");
  await shown(page, "#player", "You play as a guest");
}

/** It starts in the selected cell, which is `first`. */
export async function typeAll(page, solution, first, last) {
  for (let index = first; index <= last; index++) {
    await page.keyboard.press(solution[index]);
    await page.keyboard.press("ArrowRight");
    if (index % 9 === 8) await page.keyboard.press("ArrowDown");
  }
}

/** The request reaches the server, and its reply is lost. */
export const loseReply = (page, pattern) => page.route(pattern, async (route) => {
  await route.fetch();
  await route.abort();
}, { times: 1 });
