// The rows and cells of a grid: which are wanted, and how one opens.
// What a cell says depends on the page's `kind`, which alignment.js or review.js defines.

const rows = data.rows.map((saved, number) => {
  const row = { keywords: [], headings: [], ...saved, number };
  row.reference = documents[saved.reference];
  row.cells = new Map(saved.cells.map((fields) => [documents[fields[0]], toCell(row, fields)]));
  return row;
});

const template = data.hasTemplate ? documents[0] : null;

/**
 * A row's cells with the same words have the same `wording`. `layout` is what does not count as
 * wording. Figures of one meaning share a `key`. `couples` are with the row's reference.
 */
function toCell(row, fields) {
  const [number, verdict, confidence, doubt, nearest, wording, layout, figures, couples, own] =
    fields;
  const doc = documents[number];
  return {
    row,
    doc,
    verdict: data.verdicts[verdict],
    confidence,
    doubt,
    nearest: nearest && toPassage(doc, nearest),
    wording,
    layout: (layout ?? []).map(([start, end]) => ({ start, end })),
    figures: (figures ?? []).map(([start, length, key, kind]) => ({
      start,
      end: start + length,
      key,
      kind,
    })),
    couples: couples ?? [],
    passages: [],
    ...own,
  };
}

const cellsOf = (row) => [...row.cells.values()];
const isSameWording = (a, b) => a.wording != null && a.wording === b.wording;
const citationOf = (cell) =>
  [...new Set(cell.passages.map((p) => p.citation).filter(Boolean))].join("; ");

/** A verdict as it is drawn: its symbol, its name and its CSS class. */
const plainStatus = ({ verdict }) => ({
  symbol: data.symbols[verdict],
  name: verdict[0].toUpperCase() + verdict.slice(1),
  style: verdict,
});

const cellClasses = (cell, status) => `${status.style}${cell.doubt ? ".doubtful" : ""}`;

const FILTERS = {
  all: () => true,
  missing: (cell) => cell.verdict === "missing" && !cell.row.unmatched,
  doubtful: (cell) => Boolean(cell.doubt),
};
let filter = "all";

const isNarrowed = () => Boolean(query) || filter !== "all";

/** Whether the search names a topic: by its label, or by what the documents call it. */
function isSought(row) {
  if (row.query !== query) {
    const names = [row.label, row.group ?? "", ...row.keywords, ...row.headings];
    row.query = query;
    row.isSought = names.some((name) => isFoundIn(name) || hasWords(name, byId("search").value));
  }
  return row.isSought;
}

function isWanted(cell) {
  if (!(kind.filters[filter] ?? FILTERS[filter])(cell)) return false;
  if (!query || isSought(cell.row)) return true;
  return [cell.doc.name, cell.value ?? "", cell.note ?? "", ...cell.passages.map(textOf)].some(
    isFoundIn,
  );
}

const wantedRows = () => kind.rows.filter((row) => cellsOf(row).some(isWanted));

/** The verdict in full, with its confidence and any cause for doubt. */
function verdictLine(cell, status = kind.statusOf(cell)) {
  return el(
    "p.verdict",
    {},
    el(`b.key.${cellClasses(cell, status)}`, { "aria-hidden": true }, status.symbol),
    el("b", {}, status.name),
    cell.confidence != null && el("span.muted", {}, `${cell.confidence}% confidence`),
    cell.doubt && el("b.doubt", {}, `Doubtful: ${cell.doubt}`),
  );
}

function absenceNote(cell) {
  if (cell.verdict === "empty") return "This document has no text.";
  if (!cell.nearest) return cell.corrected ? "A reviewer found none." : "No passage was found.";
  if (cell.corrected) return "A reviewer found none. This is the nearest passage.";
  return cell.verdict === "mentioned"
    ? "It has no passage of its own, but is spoken of here."
    : "Nothing was found. This is the nearest passage.";
}

const targetsOf = (cell) => (cell.passages.length ? cell.passages : [cell.nearest].filter(Boolean));

function openCell(cell, opener, passage = cell.passages.find((p) => isFoundIn(textOf(p)))) {
  const compare = () => compareTopic(cell.row, cell.doc);
  const details = () => [
    el(
      "div.between",
      {},
      verdictLine(cell),
      el("button.control.screen-only", { onclick: compare }, "Side by side"),
    ),
    kind.detailsOf(cell),
    cell.passages.length ? kind.passageChooser(cell) : el("p", {}, absenceNote(cell)),
  ];
  const marks = () =>
    cell.passages.length ? kind.evidenceMarks(cell) : marksOf(targetsOf(cell), "mark.nearest");
  const targets = targetsOf(cell);
  const at = Math.max(0, targets.indexOf(passage));
  const view = { cell, doc: cell.doc, targets, at, heading: cell.row.label, details, marks };
  kind.open(view, opener);
}
