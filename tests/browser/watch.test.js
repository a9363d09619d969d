import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { folder, ninefold, visit as visitWithMotion } from "./support.js";

// Locked candidates find something in it, and no technique solves it.
const PUZZLE = ".9.3...4.....7..6..31..6.........1......64.7..7......3..21.8..5..8.9.......4.7...";
// It needs fish, wings and each kind of chain.
const MANY_TECHNIQUES = ".....5.8.2.74....6.4.......8..9....4..4.82....3....1...6.....319..2..........35..";
const TWO_WAYS = ".14539.26362874159.59216.34143762598925483617687195342576921483498357261231648975";
const NAME = "<b>x";
const PHONE = { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true };

// Fading thousands of marks after each jump would take much of the tests' time.
const visit = (url, use, options) => visitWithMotion(url, use, { reducedMotion: "reduce", ...options });
const record = (...flags) => recordPuzzle(PUZZLE, ...flags);

function recordPuzzle(puzzle, ...flags) {
  writeFileSync(join(folder, NAME), puzzle);
  ninefold(["watch", NAME, "-o", "page.html", ...flags]);
  return pathToFileURL(join(folder, "page.html")).href;
}

const drawing = (page) => page.evaluate(() => ["grid", "matrix"].map((id) => {
  return [...document.querySelectorAll(`#${id} *`)].map((it) => [...it.classList].sort() + it.textContent).join();
}));
const grid = (page) => page.$$eval("#grid b", (cells) => cells.map((cell) => cell.textContent || ".").join(""));
const count = (page, selector) => page.locator(selector).count();
const numberOf = ([row, column, digit]) => (row - 1) * 81 + (column - 1) * 9 + (digit - 1);
const markOf = (page, candidate) => page.locator(`#matrix i[data-n="${numberOf(candidate)}"]`).last();

/** Whether all that `selector` finds is within the window, with nothing on top of it. */
const isInView = (page, selector) => page.$$eval(selector, (elements) => elements.length > 0 && elements.every((element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return [[left + 3, top + 3], [right - 3, bottom - 3]].every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
}));

/** Waits until a scroll or a new size has been laid out. */
const settled = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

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
    assert.match(await page.textContent("#sentence"), /^Backtrack: take back the guess/);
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
  const marks = `#matrix i[data-n="${numberOf([row, column, digit])}"]`;
  assert.equal(await count(page, `${marks}.out.fresh`), 4);
  await page.click("#back");
  assert.equal(await count(page, `${marks}:not(.out)`), 4);
}));

test("pointing at a candidate lights its constraints and its cell", () => visit(record(), async (page) => {
  await markOf(page, [4, 6, 7]).hover();
  assert.deepEqual(await page.locator("#matrix .constraint.lit b").allTextContents(), ["r4c6", "r4·7", "c6·7", "b5·7"]);
  assert.equal(await count(page, "#grid .cell.lit:nth-child(33)"), 1);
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

test("a tapped candidate stays selected and in view while a finger scrolls", () => visit(record(), async (page) => {
  await markOf(page, [1, 1, 5]).tap();
  const sentence = await page.textContent("#pointed");
  assert.match(sentence, /^5 in r1c1 would fill/);

  const scrolled = await page.evaluate(() => scrollY);
  const { x, y } = await markOf(page, [1, 1, 6]).boundingBox();
  const finger = await page.context().newCDPSession(page);
  await finger.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 4, y: y + 4 }] });
  for (const distance of [40, 80, 120]) {
    await finger.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: x + 4, y: y + distance }] });
  }
  await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.waitForFunction((before) => scrollY < before, scrolled);
  assert.equal(await page.textContent("#pointed"), sentence);
  assert.ok(await isInView(page, "#pointed"));
}, PHONE));

test("a candidate's cell, constraints and sentence are in view together at every size", () => visit(record(), async (page) => {
  await page.keyboard.press("End");
  await markOf(page, [4, 6, 7]).tap();
  assert.deepEqual(await page.locator("#copies .header").allTextContents(), ["r4c6", "r4·7", "c6·7", "b5·7"]);
  assert.equal(await count(page, "#copies .cell"), 1);
  for (const [width, height] of [[320, 640], [375, 553], [390, 720], [844, 390], [960, 540], [1024, 700], [1280, 800], [1366, 650]]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await settled(page);
    for (const selector of ["#copies > *", "#pointed", "#sentence", "button:visible", "#grid .cell"]) {
      assert.ok(await isInView(page, selector), `${selector} at ${width}x${height}`);
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    const counters = await page.$$eval("dl > div:visible", (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    assert.ok(counters.slice(1).every((it, index) => it.left - counters[index].right >= 10), `counters at ${width}`);
  }
}, { hasTouch: true }));

test("the sentence about a candidate is true at each step", () => visit(record(), async (page) => {
  const sentenceAbout = async (candidate) => {
    await markOf(page, candidate).dispatchEvent("click");
    return page.textContent("#pointed");
  };
  assert.equal(await sentenceAbout([1, 2, 5]), "5 in r1c2 is ruled out: that cell already has the clue 9.");
  assert.equal(await sentenceAbout([1, 1, 9]), "9 in r1c1 is ruled out: row 1 already has the clue 9 in r1c2.");
  assert.match(await sentenceAbout([1, 2, 9]), /^9 in r1c2 is a clue/);
  assert.match(await sentenceAbout([1, 1, 6]), /^6 in r1c1 would fill/);
  await page.keyboard.press("End");
  assert.match(await page.textContent("#pointed"), /^6 in r1c1 is placed/);
}));

test("a chain's arrows are the links of trace, and a fish shades its lines", () => visit(recordPuzzle(MANY_TECHNIQUES, "-s", "human"), async (page) => {
  const { steps } = JSON.parse(ninefold(["trace"], MANY_TECHNIQUES));
  const goTo = async (technique) => {
    const index = steps.findIndex((step) => step.technique === technique);
    await page.locator("#timeline").fill(String(index + 1));
    return steps[index].because;
  };
  for (const technique of ["x-chain", "chain", "forcing-chain"]) {
    const { links } = await goTo(technique);
    await page.click("#all-links");
    const numbers = links.map((link) => numberOf(link.candidate));
    const expected = links.flatMap(({ from, holds }, index) => from.map((it) => [`${numbers[it]} ${numbers[index]}`, holds]));
    const arrows = await page.$$eval("#chain .arrow", (all) => all.map((it) => [it.dataset.ends, it.matches(".holds")]));
    assert.deepEqual(arrows, expected);
    assert.equal(await page.getAttribute("#grid .assumed", "data-n"), String(numbers[0]));
    assert.equal(await count(page, "#grid :is(.assumed, .holds, .fails):visible"), new Set(numbers).size);
  }
  await page.locator("#grid .fails").first().hover();
  assert.match(await page.textContent("#pointed"), /would be false, as \d in r\dc\d is true/);
  assert.ok(await count(page, "#chain .lit") > 0);

  await goTo("swordfish");
  assert.match(await page.textContent("#sentence"), /columns 1, 4 and 9 can only have their 5 in rows 3, 5 and 6/);
  assert.deepEqual([await count(page, "#grid .focus"), await count(page, "#grid .cover"), await count(page, "#chain *")], [27, 27, 0]);
}));

test("the notation is explained, and guesses are marked in the grid and on the timeline", () => visit(record("--max-steps", "100"), async (page) => {
  assert.equal(await page.textContent("#rows"), "r1r2r3r4r5r6r7r8r9");
  assert.equal(await page.textContent("#columns"), "c1c2c3c4c5c6c7c8c9");
  assert.match(await page.innerText("#legend"), /r4c3 is.*r4·7 is.*Depth counts.*Nodes counts.*clue.*guessed/s);

  await skipTo(page, /so guess/);
  const [, row, column] = (await page.textContent("#sentence")).match(/guess \d in r(\d)c(\d)/);
  const share = (await page.textContent("#step")) / (await page.getAttribute("#timeline", "max"));
  const [strip, tick] = await page.$$eval("#guess-marks, #guess-marks line", (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  assert.ok(Math.abs(strip.x + share * strip.width - tick.x) < 3);
  await page.click("#forward");
  assert.equal(await count(page, `#grid .guessed:nth-child(${9 * (row - 1) + Number(column)})`), 1);
  await page.keyboard.press("End");
  assert.equal(String(await count(page, "#guess-marks line")), await page.textContent("#guesses"));
}));

test("the keys work after a speed is chosen", () => visit(record(), async (page) => {
  await page.focus("#speed");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await page.textContent("#step"), await page.inputValue("#speed")], ["1", "2"]);
}));

test("each ending has its own colour, and two solutions show where they differ", () => visit(record(), async (page) => {
  const colourAtEnd = async (sentence) => {
    await page.keyboard.press("End");
    assert.match(await page.textContent("#sentence"), sentence);
    return page.$eval("#sentence", (it) => getComputedStyle(it).borderLeftColor);
  };
  const colours = new Set([await colourAtEnd(/exactly one/)]);
  for (const [sentence, ...run] of [[/no solution/, `5${PUZZLE.slice(1)}`], [/cut here/, PUZZLE, "--max-steps", "5"], [/differ in 4 cells/, TWO_WAYS]]) {
    await page.goto(recordPuzzle(...run));
    colours.add(await colourAtEnd(sentence));
  }
  assert.equal(colours.size, 4);
  assert.deepEqual(await page.locator("#grid .differs b").allTextContents(), ["8/7", "7/8", "7/8", "8/7"]);
}));

test("a placement says what it covers, and the legend explains the terms", () => visit(record(), async (page) => {
  assert.match(await page.innerText("#legend"), /covers its four.*dead end.*backtrack.*Dancing links are.*linked list/s);
  await page.click("#forward");
  const [, names, rivals] = (await page.textContent("#sentence")).match(/That covers (.*), and rules out (\w+) rival/);
  assert.deepEqual(names.split(/, | and /), await page.locator("#matrix .constraint:has(.chosen.fresh) b").allTextContents());
  assert.equal(Number(rivals), await count(page, "#grid .out.fresh"));
}));

test("a chain's links are numbered, and each is a step that names its rivals", () => visit(recordPuzzle(MANY_TECHNIQUES, "-s", "human"), async (page) => {
  const { steps } = JSON.parse(ninefold(["trace"], MANY_TECHNIQUES));
  const index = steps.findIndex((step) => step.because.links?.length > 12 && step.because.links.some((it) => it.from.length > 1));
  await page.locator("#timeline").fill(String(index + 1));
  const { links } = steps[index].because;
  const nameOf = ({ candidate: [row, column, digit] }) => `${digit} in r${row}c${column}`;
  for (const [at, link] of links.entries()) {
    const sentence = await page.textContent("#pointed");
    assert.ok(sentence.startsWith(`Link ${at + 1}: ${nameOf(link)} `), sentence);
    const reasons = [...link.from.map((it) => nameOf(links[it])), ...(at > 0 ? [link.in] : [])];
    assert.ok(reasons.every((reason) => sentence.includes(reason)), sentence);
    const numbers = links.slice(0, at + 1).flatMap(({ from }, own) => from.map(() => String(own + 1)));
    assert.deepEqual(await page.locator("#chain text").allTextContents(), numbers);
    await (at % 2 ? page.click("#link-forward") : page.keyboard.press("Shift+ArrowRight"));
  }
  await page.click("#link-back");
  assert.equal(await page.textContent("#link"), `${links.length - 1}/${links.length}`);
}));

test("clashing clues are marked in the grid", () => visit(recordPuzzle(`9${PUZZLE.slice(1)}`), async (page) => {
  await page.keyboard.press("End");
  assert.deepEqual([await count(page, "#grid .clash"), await count(page, "#grid .clash:nth-child(-n + 2)")], [2, 2]);
}));

test("on a phone, a tap on a cell offers large buttons, which cover no cell", () => visit(record(), async (page) => {
  await page.locator("#grid .cell").nth(72).tap();
  await page.locator("#picker button").nth(4).tap();
  assert.match(await page.textContent("#pointed"), /^5 in r9c1 /);
  assert.ok(await isInView(page, "#grid .cell, #copies > *, #picker button"));
  const boxes = await page.$$eval("button:visible, input, select, summary, #grid .cell", (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  assert.ok(boxes.every(({ width, height }) => width >= 28 && height >= 28));
  await page.tap("#pointed");
  assert.equal(await count(page, "#picker button, .lit"), 0);
}, PHONE));

test("Space presses the button that has the focus, and else plays", () => visit(record(), async (page) => {
  await page.keyboard.press(" ");
  assert.equal(await page.textContent("#play"), "Pause");
  await page.focus("#last");
  await page.keyboard.press(" ");
  assert.deepEqual([await count(page, "#sentence.end"), await page.textContent("#play")], [1, "Play"]);
}));

test("after the browser's Back, the slider and the page show one step", () => visit(record(), async (page) => {
  await page.locator("#timeline").fill("7");
  await page.goto("about:blank");
  await page.goBack();
  await settled(page);
  assert.equal(await page.inputValue("#timeline"), await page.textContent("#step"));
}));
