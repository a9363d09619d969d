// Logging in and out, and making an account.

import { call, exchange, say } from "./server.js";
import { byId, counted } from "./text.js";

/** @typedef {import("./leaderboards.js").User} User */

const form = /** @type {HTMLFormElement} */ (byId("account"));
const choices = [...byId("account-choices").querySelectorAll("button")];

/**
 * The player says first what the form is for, so Enter can do only that.
 * @type {(choice?: HTMLButtonElement) => void}
 */
function choose(choice) {
  const isNew = choice?.value === "new";
  for (const button of choices) button.ariaPressed = String(button === choice);
  form.hidden = !choice;
  form.dataset.route = `auth/${choice?.value}`;
  form.password.autocomplete = isNew ? "new-password" : "current-password";
  byId("password-rule").hidden = !isNew;
  byId("account-submit").textContent = isNew ? "Create my account" : "Log me in";
  say("account-message", "");
  if (choice) form.username.focus();
}

/** @type {(name: string | null, user: User | null) => void} */
export function showAccount(name, user) {
  byId("player").textContent = user
    ? `${name}: ${counted(user.points_total, "point")} from ${counted(user.games_total, "game")}.`
    : `You play as ${name ?? "a guest"}. An account adds up your points.`;
  byId("logout").hidden = !user;
  byId("account-choices").hidden = Boolean(user);
  // The login may have been in another tab.
  if (user && !form.hidden) choose();
}

/**
 * `prepare` runs before each login or logout. `changed` runs after it, and gets the user who has logged in.
 * @type {(prepare: () => Promise<void>, changed: (user: User | null) => void) => void}
 */
export function watchAccount(prepare, changed) {
  const enter = exchange("account-message", async () => {
    const credentials = { username: form.username.value.trim(), password: form.password.value };
    await prepare();
    const user = await call(String(form.dataset.route), credentials);
    form.reset();
    choose();
    changed(user);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    enter();
  });
  for (const button of choices) button.addEventListener("click", () => choose(button));
  byId("logout").addEventListener("click", exchange("account-message", async () => {
    await prepare();
    await call("auth/logout", {});
    changed(null);
  }));
}
