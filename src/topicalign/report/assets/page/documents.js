// The documents and their passages, from the compact lists that reader.py writes.

const GOLDEN_ANGLE = 137.5; // steps of this size keep neighbouring hues far apart

const documents = data.documents.map((saved, number) => {
  const doc = { brief: saved.name, ...saved, number, exact: saved.text, text: unwrapped(saved) };
  doc.markup = (saved.markup ?? []).map(([start, end]) => ({ start, end }));
  doc.passages = saved.passages.map((fields) => toPassage(doc, fields));
  return doc;
});

/** Spaces in place of hard wraps. `wraps` alternates the lengths of text to keep and to blank. */
function unwrapped({ text, wraps = [] }) {
  let at = 0;
  const pieces = wraps.map((length, index) => {
    at += length;
    return index % 2 ? " ".repeat(length) : text.slice(at - length, at);
  });
  return pieces.join("") + text.slice(at);
}

/** `start` and `end` leave out surrounding white space, and `bodyStart` the heading too. */
function toPassage(
  doc,
  [from, to, citation, headingLength = 0, topic, label, keywords, cutForSize],
) {
  const skipSpace = (at) => to - doc.text.slice(at, to).trimStart().length;
  const start = skipSpace(from);
  const end = start + doc.text.slice(start, to).trimEnd().length;
  const headingEnd = Math.max(start, Math.min(end, from + headingLength));
  const bodyStart = skipSpace(headingEnd) < end ? skipSpace(headingEnd) : start;
  return { doc, start, end, headingEnd, bodyStart, citation, topic, label, keywords, cutForSize };
}

/** A passage within the text, where `toPassage` is for those that tile it. */
const toQuote = (doc, [start, end, citation, heading]) => ({
  ...toPassage(doc, [start, end, citation]),
  heading,
});

const textOf = ({ doc, start, end }) => doc.text.slice(start, end);

/** The inline style that colours an element for a passage or a row. With no topic it stays grey. */
function colourOf({ colour }) {
  if (colour == null) return null;
  const hue = Math.round((250 + colour * GOLDEN_ANGLE) % 360);
  const depth = ["--swatch", "--swatch-pale", "--swatch-deep"][colour % 3];
  return `--colour:oklch(var(${depth}) ${hue})`;
}

const swatch = (thing) => el("span.swatch", { style: colourOf(thing) });

const overlaps = (a, b) => a.start < b.end && b.start < a.end;

const readingWarning = (doc) => doc.warning && el("p.caution", {}, doc.warning);

/** Tags, bold marks and page footers are in the text, but are not its words. */
const markupMarks = (range, doc = range.doc) =>
  marksOf(
    doc.markup.filter((span) => overlaps(span, range)),
    "span.markup",
  );

/** A passage's text, with its heading in bold and the search's matches marked. */
function prose(passage, marks = []) {
  const heading = marksOf([{ start: passage.start, end: passage.headingEnd }], "strong");
  const { text } = passage.doc;
  const breaks = marksOf(matchesIn(text, passage, /\n\s*\n/g), "span.break");
  const all = [...breaks, ...markupMarks(passage), ...searchMarks(passage), ...marks, ...heading];
  return el("p.prose", { dir: "auto" }, marked(text, passage, all));
}

/** A line or two of a passage: its opening, or the search's first match. */
function snippet(passage, prefix) {
  const [lead, length] = [12, 400];
  const { text } = passage.doc;
  const marks = searchMarks(passage);
  let start = passage.bodyStart;
  if (marks.length && marks[0].start > start + lead) {
    const space = text.indexOf(" ", marks[0].start - lead);
    start = space >= 0 && space < marks[0].start ? space + 1 : marks[0].start;
  }
  const range = { start, end: Math.min(passage.end, start + length) };
  const nodes = [
    start > passage.bodyStart && "…",
    marked(text, range, [...markupMarks(range, passage.doc), ...marks]),
    range.end < passage.end && "…",
  ];
  return prefix
    ? el("span.snippet", {}, prefix, named(nodes))
    : el("span.snippet", { dir: "auto" }, nodes);
}

// A document as a strip: one block a passage, in order, as wide as it is long.

const SHORTEST_STRIP = 0.15; // of the longest, so that one book does not shrink the rest to nothing
const longest = documents.reduce((most, doc) => Math.max(most, doc.text.length), 1);

/** `open(passage, button)` answers a click. Passages that `isLit` refuses fade. */
function strip(doc, { open, isLit, labelled }) {
  const blocks = doc.passages
    .filter((passage) => passage.end > passage.start)
    .map((passage) => {
      const name = [passage.label, passage.citation].filter(Boolean).join(", ");
      const block = el(
        passage.colour == null ? "button.uncoloured" : "button",
        {
          style: `flex-grow:${passage.end - passage.start};${colourOf(passage) ?? ""}`,
          title: name,
          "aria-label": name,
          onclick: () => open(passage, block),
        },
        labelled && el("span", { dir: "auto" }, passage.label),
      );
      block.classList.toggle("faded", !isLit(passage));
      return block;
    });
  const share = Math.max(SHORTEST_STRIP, doc.text.length / longest);
  return el(
    labelled ? "div.strip.labelled" : "div.strip",
    { style: `width:${100 * share}%` },
    blocks,
  );
}
