// What is particular to a review's grid: evidence within the text, values and rules.

const BLOCK_CHARACTERS = 2000;
const CONTEXT_BLOCKS = 60; // on each side, which is the whole of most contracts
const allCells = documents.flatMap((doc) => rows.map((row) => row.cells.get(doc)));

for (const cell of allCells) {
  cell.passages = (cell.evidence ?? []).map(([start, end, citation, heading]) => ({
    ...toPassage(cell.doc, [start, end, citation]),
    heading,
  }));
  if (cell.nearest) cell.nearest.heading = cell.nearestHeading;
}

/** A reviewed document has no segments, so the reader draws it in runs of whole lines. */
function blocksOf(doc) {
  const lineEnd = /\n\s*/g;
  const blocks = [];
  for (let start = 0; start < doc.text.length; start = lineEnd.lastIndex || doc.text.length) {
    lineEnd.lastIndex = start + BLOCK_CHARACTERS;
    blocks.push(toPassage(doc, [start, lineEnd.exec(doc.text)?.index ?? doc.text.length]));
  }
  return blocks;
}

const isUndecided = (cell) =>
  Boolean(cell.row.rule) && cell.meets == null && cell.verdict !== "empty";

function reviewStatus(cell) {
  const status = plainStatus(cell);
  if (cell.meets === false) return { ...status, symbol: "!", style: "breach" };
  if (isUndecided(cell)) return { ...status, symbol: "~", style: "undecided" };
  const isAsWished = cell.row.forbidden && cell.verdict === "missing";
  return isAsWished ? { ...status, style: "empty" } : status;
}

function ruleLine({ row, meets, reason }) {
  if (!row.rule || (meets == null && !reason)) return null;
  if (meets) return el("p.ruling.muted", {}, "Meets the rule: ", named(row.rule));
  const [selector, words] =
    meets === false ? ["p.ruling.broken", "Breaks the rule: "] : ["p.ruling.doubt", "Undecided: "];
  return el(selector, {}, el("b", {}, words), named(reason ?? row.rule));
}

function reviewDetails(cell) {
  const { value, corrected, reviewer, note, moved } = cell;
  return [
    value && el("p", {}, el("b.value", {}, named(value))),
    ruleLine(cell),
    corrected &&
      el(
        "p.pen",
        {},
        `✎ ${cell.isConfirmed ? "Confirmed" : "Corrected"}`,
        reviewer && [" by ", named(reviewer)],
        note && [": ", el("q", {}, named(note))],
      ),
    moved && el("p.muted", {}, "Corrections of other documents changed this cell."),
  ];
}

function evidenceChooser({ passages }) {
  const choice = (passage, at) => {
    const id = `evidence-${at}`;
    const attributes = {
      id,
      "aria-pressed": String(at === reading.at),
      onclick: () => showTarget(at, id),
    };
    return el("button.control", attributes, [at + 1, passage.citation].filter(Boolean).join(" · "));
  };
  return (
    passages.length > 1 &&
    el("p.actions.evidence.screen-only", {}, "Evidence, best first", passages.map(choice))
  );
}

function evidenceMarks({ passages, valueSpan }) {
  const value = valueSpan ? [{ start: valueSpan[0], end: valueSpan[1] }] : [];
  const shown = reading.targets[reading.at];
  return [
    ...marksOf(value, "b.figure"),
    ...passages.flatMap((p) => marksOf([p], p === shown ? "mark.evidence.shown" : "mark.evidence")),
  ];
}

function openEvidence(view, opener) {
  const { doc, marks } = view;
  if (!doc.passages.length) doc.passages = blocksOf(doc);
  const withFound = () => [...marks(), ...marksOf([reading.sought].filter(Boolean), "mark.sought")];
  openReader({ ...view, marks: withFound, context: CONTEXT_BLOCKS, drawn: drawCorrecting }, opener);
  clearFinder();
}

const kind = {
  rows,
  filters: {
    breaches: (cell) => cell.meets === false,
    corrected: (cell) => Boolean(cell.corrected),
    moved: (cell) => Boolean(cell.moved),
  },
  statusOf: reviewStatus,
  bandOf: (row) => row.group,
  strip: null,
  factsOf: (cell) => [
    cell.value,
    cell.meets === false && "breaks the rule",
    isUndecided(cell) && "rule undecided",
    cell.corrected && "corrected",
  ],
  detailsOf: reviewDetails,
  passageChooser: evidenceChooser,
  evidenceMarks,
  open: openEvidence,
};
