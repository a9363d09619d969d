// The binary and a browser. $NINEFOLD and $CHROMIUM name others than the debug build and the path's.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

export const binary = process.env.NINEFOLD ?? fileURLToPath(new URL("../../target/debug/ninefold", import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "ninefold-"));

export const ninefold = (args, input) => execFileSync(binary, [...args, "-q"], { input, cwd: folder, encoding: "utf8" });

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Opens `url` for `use`, and fails on any error in the console that is not `expected`. */
export async function visit(url, use, { expected = /^$/, ...options } = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  await use(page);
  await context.close();
  assert.deepEqual(errors.filter((error) => !expected.test(error)), []);
}
