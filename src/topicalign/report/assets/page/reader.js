// The panel that shows a passage within its whole document.

const CONTEXT_PASSAGES = 40; // on each side; a book's other passages load on request
let reading = null;

/**
 * `view` has `doc`; `targets`, the ranges to show; `heading`; `details`, a function giving more
 * nodes for the header; and `isNearest`, if the target only stands in for an absent passage.
 */
function openReader(view, opener) {
  reading?.opener?.removeAttribute("aria-current");
  reading = { ...view, opener, at: view.at ?? 0, context: CONTEXT_PASSAGES };
  opener?.setAttribute("aria-current", "true");
  byId("reader").hidden = false;
  redrawReader();
  opener?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (opener) byId("reader-text").focus({ preventScroll: true });
}

function closeReader() {
  if (!reading) return;
  byId("reader").hidden = true;
  reading.opener?.removeAttribute("aria-current");
  reading.opener?.focus();
  reading = null;
}

function redrawReader() {
  if (!reading) return;
  const { doc, heading, details, targets, at } = reading;
  const text = el("div", { id: "reader-text", tabindex: 0 }, passagesInContext());
  const close = el(
    "button.control.screen-only",
    { "aria-label": "Close", onclick: closeReader },
    "✕",
  );
  fill(
    byId("reader"),
    el(
      "header",
      {},
      el("div.between", {}, el("h2", {}, named(heading)), close),
      el(
        "p.muted",
        { title: doc.id },
        named(doc.name),
        targets[at]?.citation && ` · ${targets[at].citation}`,
      ),
      details?.(),
      unreadWarning(doc),
      targets.length > 1 && stepper(),
    ),
    text,
  );
  const target = text.querySelector(".here .nearest") ?? text.querySelector(".here");
  if (target)
    text.scrollTop = target.getBoundingClientRect().top - text.getBoundingClientRect().top - 90;
}

function stepper() {
  const { targets, at } = reading;
  const step = (id, name, by) => {
    const onclick = () => {
      reading.at = (at + by + targets.length) % targets.length;
      redrawReader();
      byId(id).focus();
    };
    return el("button.control", { id, onclick }, name);
  };
  const buttons = [step("previous-passage", "Previous", -1), step("next-passage", "Next", 1)];
  return el("p.actions.screen-only", {}, `Passage ${at + 1} of ${targets.length}`, buttons);
}

function passagesInContext() {
  const { doc, targets, at, context, isNearest } = reading;
  const overlaps = (a, b) => a.start < b.end && b.start < a.end;
  const here = targets.length
    ? doc.passages.findIndex((passage) => overlaps(passage, targets[at]))
    : -1;
  const [first, end] = [Math.max(0, here - context), here + context + 1];
  const nearest = isNearest ? marksOf(targets, "mark.nearest") : [];
  const more = () =>
    el("button.control.screen-only", { onclick: widenContext }, "Show more of the document");
  const sections = doc.passages.slice(first, end).map((passage, index) => {
    const section = el(
      "section",
      { style: colourOf(passage) },
      el("h3", {}, named(passage.label ?? ""), el("span.muted", {}, passage.citation)),
      prose(passage, nearest),
    );
    section.classList.toggle("target", !isNearest && targets.includes(passage));
    section.classList.toggle(
      "wanted",
      targets.some((target) => overlaps(passage, target)),
    );
    section.classList.toggle("here", first + index === here);
    return section;
  });
  return [first > 0 && more(), sections, end < doc.passages.length && more()];
}

function widenContext() {
  reading.context *= 4;
  redrawReader();
  byId("reader-text").focus({ preventScroll: true });
}
