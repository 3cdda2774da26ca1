// The panel that shows a passage within its whole document.

const CONTEXT_PASSAGES = 60; // on each side; a book's other passages load on request
const BLOCK_CHARACTERS = 2000;
const narrowScreen = matchMedia("screen and (max-width: 50rem)");
let reading = null;

/**
 * `view` has `doc`; `targets`, the ranges to show; `heading`; `details`, a function giving more
 * nodes for the header; and `marks`, a function giving marks for targets that lie within passages.
 */
function openReader(view, opener) {
  if (!view.doc.passages.length) view.doc.passages = blocksOf(view.doc);
  reading?.opener?.removeAttribute("aria-current");
  reading = { at: 0, ...view, opener, context: CONTEXT_PASSAGES };
  opener?.setAttribute("aria-current", "true");
  byId("reader").hidden = false;
  redrawReader();
  if (opener) reveal(opener);
  coverPage();
  byId("reader-text").focus({ preventScroll: true });
}

/** A document that was not split by topic is drawn in runs of whole lines. */
function blocksOf(doc) {
  const lineEnd = /\n\s*/g;
  const blocks = [];
  for (let start = 0; start < doc.text.length; start = lineEnd.lastIndex || doc.text.length) {
    lineEnd.lastIndex = start + BLOCK_CHARACTERS;
    blocks.push(toPassage(doc, [start, lineEnd.exec(doc.text)?.index ?? doc.text.length]));
  }
  return blocks;
}

function closeReader() {
  if (!reading) return;
  const { opener } = reading;
  reading = null;
  byId("reader").hidden = true;
  coverPage();
  opener?.removeAttribute("aria-current");
  opener?.focus();
}

/** On a narrow screen the reader is a dialog: it keeps the focus, and Back closes it. */
function coverPage() {
  const isCovered = Boolean(reading) && narrowScreen.matches;
  for (const part of document.querySelectorAll(".masthead, main")) part.inert = isCovered;
  Object.assign(byId("reader"), isCovered ? DIALOG : { role: null, ariaModal: null });
  if (isCovered === remembered.isCovered) return;
  remembered.isCovered = isCovered;
  if (isCovered) history.pushState(remembered, "");
  else history.back();
}
const DIALOG = { role: "dialog", ariaModal: "true" };

narrowScreen.onchange = () => matchMedia("screen").matches && coverPage();
addEventListener("popstate", () => {
  remember({ isCovered: false });
  closeReader();
});

byId("reader").addEventListener("keydown", (event) => {
  if (event.key !== "Tab" || !remembered.isCovered) return;
  const stops = [...byId("reader").querySelectorAll(":enabled, [tabindex='0']")].filter(
    (stop) => stop.offsetParent,
  );
  if (event.shiftKey) stops.reverse();
  if (event.target !== stops.at(-1)) return;
  event.preventDefault();
  stops[0].focus();
});

function redrawReader() {
  if (!reading) return;
  drawReaderHead();
  const text = fill(byId("reader-text"), passagesInContext());
  const selectors = ["mark.sought", "mark.shown", "mark.nearest", ".here"];
  const target = selectors.map((selector) => text.querySelector(selector)).find(Boolean);
  text.scrollTop = 0;
  if (target)
    text.scrollTop = target.getBoundingClientRect().top - text.getBoundingClientRect().top - 70;
}

function drawReaderHead() {
  const { doc, heading, details, targets, at } = reading;
  const closing = { "aria-label": "Close", onclick: closeReader };
  const place = [named(doc.name), targets[at]?.citation && ` · ${targets[at].citation}`];
  fill(
    byId("reader-head"),
    el(
      "div.between",
      {},
      el("div.naming", {}, el("h2", {}, named(heading)), el("p.muted", { title: doc.id }, place)),
      el("button.control.screen-only", closing, "✕"),
    ),
    details?.(),
    readingWarning(doc),
  );
  byId("reader").dispatchEvent(new Event("drawn"));
}

/** Turn to another target, and leave the focus on the button with this id. */
function showTarget(at, id) {
  Object.assign(reading, { at, sought: null });
  redrawReader();
  byId(id).focus();
}

function passagesInContext() {
  const { doc, targets, at, context, sought } = reading;
  const shown = sought ?? targets[at];
  const here = shown ? doc.passages.findIndex((passage) => overlaps(passage, shown)) : -1;
  const [first, end] = [Math.max(0, here - context), here + context + 1];
  const marks = [...(reading.marks?.() ?? []), ...marksOf(sought ? [sought] : [], "mark.sought")];
  const more = () =>
    el("button.control.screen-only", { onclick: widenContext }, "Show more of the document");
  const sections = doc.passages.slice(first, end).map((passage, index) => {
    const section = el(
      passage.label == null ? "section.plain" : "section",
      { style: colourOf(passage), "data-start": passage.start },
      passage.label != null &&
        el("h3", {}, named(passage.label), el("span.muted", {}, passage.citation)),
      prose(passage, marks),
    );
    section.classList.toggle("target", targets.includes(passage));
    section.classList.toggle(
      "wanted",
      targets.some((target) => overlaps(passage, target)),
    );
    section.classList.toggle("here", first + index === here);
    return section;
  });
  return [first > 0 && more(), sections, end < doc.passages.length && more()];
}

/** More of the document, with the same words still in sight. */
function widenContext({ target }) {
  const text = byId("reader-text");
  const beside = target.nextElementSibling ?? target.previousElementSibling;
  const { top } = beside.getBoundingClientRect();
  reading.context *= 4;
  fill(text, passagesInContext()).focus({ preventScroll: true });
  const again = text.querySelector(`[data-start="${beside.dataset.start}"]`);
  text.scrollTop += again.getBoundingClientRect().top - top;
}
