// On a phone that is held upright, the panel stays at the top and shrinks as the page scrolls. layout.css does the rest.

import { byId } from "./elements.js";

/** A stage that is this much wider than high has the selection beside the grid, and not below it. */
const WIDE_STAGE = 1.3;

const stage = byId("stage");
addEventListener("scroll", () => byId("panel").style.setProperty("--scrolled", `${Math.max(0, scrollY)}px`));
new ResizeObserver(() => stage.classList.toggle("wide", stage.clientWidth > WIDE_STAGE * stage.clientHeight)).observe(stage);
