// The rows and cells of an alignment: what they say, which are wanted, and how one opens.

const rows = data.rows.map((saved, number) => {
  const row = { keywords: [], ...saved, number, colour: saved.unmatched ? null : number };
  row.reference = documents[saved.reference];
  row.cells = new Map(saved.cells.map((fields) => [documents[fields[0]], toCell(row, fields)]));
  return row;
});

for (const passage of documents.flatMap((doc) => doc.passages)) {
  const row = rows[passage.topic];
  passage.cell = row?.cells.get(passage.doc);
  passage.cell?.passages.push(passage);
  passage.colour = row?.colour;
  passage.label = row?.label ?? "No topic";
}

const template = data.hasTemplate ? documents[0] : null;

/** `likeness` is the percentage of words shared with the row's reference, as are `couples`. */
function toCell(row, [number, verdictNumber, confidence, doubt, nearest, likeness, couples = []]) {
  const doc = documents[number];
  const [verdict, symbol] = data.verdicts[verdictNumber];
  const cell = { row, doc, verdict, symbol, confidence, doubt, likeness, couples, passages: [] };
  return { ...cell, nearest: nearest && toPassage(doc, nearest) };
}

const isAgainstTemplate = (cell) => cell.row.reference === template && cell.likeness != null;
const isReworded = (cell) => isAgainstTemplate(cell) && cell.likeness < 100;
const isAbsent = (cell) => cell.verdict === "missing" || cell.verdict === "mentioned";
const symbolOf = (cell) => (isReworded(cell) ? "Δ" : cell.symbol);
const citationOf = (cell) =>
  [...new Set(cell.passages.map((p) => p.citation).filter(Boolean))].join("; ");

function verdictOf(cell) {
  if (isAgainstTemplate(cell)) return isReworded(cell) ? "Wording differs" : "Same wording";
  return cell.verdict[0].toUpperCase() + cell.verdict.slice(1);
}

const cellClasses = (cell) =>
  [cell.verdict, isReworded(cell) && "reworded", cell.doubt && "doubtful"]
    .filter(Boolean)
    .join(".");

const FILTERS = {
  all: () => true,
  gaps: (cell) => isAbsent(cell) || cell.row.unmatched,
  doubtful: (cell) => Boolean(cell.doubt),
  reworded: isReworded,
};
let filter = "all";

const isNarrowed = () => Boolean(query) || filter !== "all";

function isWanted(cell) {
  if (!FILTERS[filter](cell)) return false;
  return !query || [cell.row.label, cell.doc.name, ...cell.passages.map(textOf)].some(isFoundIn);
}

const wantedRows = () => rows.filter((row) => [...row.cells.values()].some(isWanted));

/** The verdict in full, with its confidence and any cause for doubt. */
function verdictLine(cell) {
  return el(
    "p.verdict",
    {},
    el(`b.key.${cellClasses(cell)}`, { "aria-hidden": true }, symbolOf(cell)),
    el("b", {}, verdictOf(cell)),
    cell.confidence != null && el("span.muted", {}, `${cell.confidence}% confidence`),
    cell.doubt && el("b.doubt", {}, `Doubtful: ${cell.doubt}`),
  );
}

function absenceNote(cell) {
  if (cell.verdict === "empty") return "This document has no text.";
  if (!cell.nearest) return "No passage was found.";
  return cell.verdict === "mentioned"
    ? "It has no passage of its own, but is spoken of here."
    : "Nothing was found. This is the nearest passage.";
}

function openCell(cell, opener, passage = cell.passages.find((p) => isFoundIn(textOf(p)))) {
  const isNearest = cell.passages.length === 0;
  const compare = () => compareTopic(cell.row, cell.doc);
  const details = () => [
    el(
      "div.between",
      {},
      verdictLine(cell),
      el("button.control.screen-only", { onclick: compare }, "Side by side"),
    ),
    isNearest && el("p", {}, absenceNote(cell)),
  ];
  const targets = isNearest ? [cell.nearest].filter(Boolean) : cell.passages;
  const at = Math.max(0, targets.indexOf(passage));
  openReader({ doc: cell.doc, targets, at, heading: cell.row.label, details, isNearest }, opener);
}

function openPassage(passage, opener) {
  if (passage.cell) openCell(passage.cell, opener, passage);
  else openReader({ doc: passage.doc, targets: [passage], heading: passage.label }, opener);
}
