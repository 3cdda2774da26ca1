// The rows and cells of a grid, what each cell is, and which of them the reader wants.

const rows = [];
const template = data.hasTemplate ? documents[0] : null;
const hasExtents = documents.some((doc) => doc.passages.length > 0);

const cellsOf = (row) => [...row.cells.values()];
const allCells = () => rows.flatMap(cellsOf);
const isAddition = (row) => Boolean(row.unmatched && template && row.reference !== template);
const isAdded = (cell) => isAddition(cell.row) && cell.passages.length > 0;
const isSameWording = (a, b) => a.wording != null && a.wording === b.wording;

/** Every row comes in here, as page.py packs it. It may lack cells, or replace a row. */
function putRow(saved, number) {
  const row = {
    keywords: [],
    headings: [],
    ...saved,
    number,
    reference: documents[saved.reference],
  };
  row.colour = row.unmatched ? null : (parentOf(row) ?? row).number;
  row.cells = new Map(saved.cells.map((fields) => [documents[fields[0]], toCell(row, fields)]));
  rows[number] = row;
}

/**
 * `passages` are all that the document says on the topic, and `evidence` what decides the verdict.
 * A row's cells with the same words have the same `wording`. `layout` is what does not count as
 * wording. Figures of one meaning share a `key`. `couples` are with the row's reference. `asRun`
 * is the cell before any edit.
 */
function toCell(row, fields) {
  const [number, verdict, confidence, doubt, nearest, wording, layout, figures, couples] = fields;
  const { quotes, inExtents, was, valueSpan, ...further } = fields[9] ?? {};
  const doc = documents[number];
  const extents = doc.passages.filter((passage) => passage.topic === row.number);
  const cell = { row, doc, verdict: data.verdicts[verdict], confidence, wording, ...further };
  const evidence = quotes?.map((quote) => toQuote(doc, quote)) ?? extents;
  Object.assign(cell, {
    evidence: cell.verdict === "covered" ? evidence : [],
    nearest: nearest && toQuote(doc, nearest),
    // Nobody was asked to have what one document added, so its absence raises no doubt.
    doubt: isAddition(row) && cell.verdict === "missing" ? null : doubt,
    valueSpan: valueSpan && { start: valueSpan[0], end: valueSpan[1] },
    was: was && { verdict: was[0], evidence: was.slice(1).map((quote) => toQuote(doc, quote)) },
    layout: (layout ?? []).map(([start, end]) => ({ start, end })),
    figures: (figures ?? []).map(([start, size, key, kind]) => ({
      start,
      end: start + size,
      key,
      kind,
    })),
    couples: couples ?? [],
  });
  cell.passages = inExtents ? extents : cell.evidence;
  cell.rank = cell.doubt ? (confidence ?? 0) : null; // in the queue, which a correction leaves as it is
  cell.asRun = { ...cell };
  for (const extent of extents)
    Object.assign(extent, { cell, colour: row.colour, label: row.label });
  return cell;
}

for (const doc of documents) for (const passage of doc.passages) passage.label = "No topic";
data.rows.forEach(putRow);

/** The rows as they are drawn. Each addition follows the topic that it follows in its document. */
function rowsInOrder() {
  const places = new Map();
  for (const doc of template ? documents : []) {
    let previous = -1;
    for (const { cell } of doc.passages.filter((passage) => passage.cell)) {
      if (!cell.row.unmatched) previous = cell.row.number + subtopicsOf(cell.row).length;
      else if (isAddition(cell.row)) places.set(cell.row, previous + 0.5);
    }
  }
  const placeOf = (row) => places.get(row) ?? row.number;
  return rows.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** How a cell is drawn: its symbol, its name and its CSS class. It has one of these. */
const STATUSES = {
  covered: { symbol: data.symbols.covered, name: "Covered", style: "covered" },
  same: { symbol: data.symbols.covered, name: "Same wording", style: "covered", isObvious: true },
  reworded: { symbol: "Δ", name: "Wording differs", style: "covered.reworded" },
  added: { symbol: "+", name: "Added", style: "added" },
  notAdded: { symbol: "·", name: "Not added", style: "empty", isObvious: true },
  mentioned: { symbol: data.symbols.mentioned, name: "Mentioned", style: "mentioned" },
  missing: { symbol: data.symbols.missing, name: "Missing", style: "missing" },
  absent: { symbol: data.symbols.missing, name: "Missing", style: "empty", isObvious: true },
  empty: { symbol: data.symbols.empty, name: "Empty", style: "empty" },
  breach: { symbol: "!", legend: "Breaks its rule", style: "breach" },
  undecided: { symbol: "~", legend: "Rule undecided", style: "undecided" },
};

/** It may have any of these besides. Each is a flag in the grid, a key of the legend and a filter. */
const MARKS = [
  { name: "Doubtful", symbol: "?", style: "doubt", has: (cell) => cell.doubt },
  { name: "Corrected", symbol: "✎", style: "pen", has: (cell) => cell.corrected },
  { name: "Noted", symbol: "¶", style: "pen", has: (cell) => cell.note },
  { name: "Moved", symbol: "↻", style: "pen", has: (cell) => cell.moved },
  { name: "Model-judged", symbol: "@", style: "pen", has: (cell) => cell.modelSays },
  { name: "Unanswered", symbol: "#", style: "doubt", has: (cell) => cell.modelFailed },
];

const isUndecided = (cell) => cell.row.rule && cell.meets == null && cell.verdict !== "empty";

/** Where a template is given, a passage is judged by its wording against the baseline's. */
function statusOf(cell, baseline = cell.row.cells.get(template)) {
  if (cell.meets === false) return STATUSES.breach;
  if (isUndecided(cell)) return STATUSES.undecided;
  if (isAdded(cell)) return STATUSES.added;
  if (cell.verdict === "missing" && isAddition(cell.row)) return STATUSES.notAdded;
  if (cell.verdict === "missing" && cell.row.forbidden) return STATUSES.absent;
  if (!template || cell === baseline || !cell.passages.length || !baseline?.passages.length)
    return STATUSES[cell.verdict];
  return isSameWording(cell, baseline) ? STATUSES.same : STATUSES.reworded;
}

const TALLIED = Object.fromEntries([
  ...data.verdicts.map((verdict) => [verdict, (cell) => cell.verdict === verdict]),
  ...MARKS.map(({ name, has }) => [name.toLowerCase(), has]),
  ["breach", (cell) => cell.meets === false],
  ["undecided", isUndecided],
]);

const FILTERS = {
  ...TALLIED,
  all: () => true,
  gaps: ({ row, verdict }) =>
    hasExtents && !isAddition(row) && (row.unmatched || ["missing", "mentioned"].includes(verdict)),
  missing: (cell) => cell.verdict === "missing" && !cell.row.unmatched,
  added: isAdded,
  reworded: (cell) => statusOf(cell) === STATUSES.reworded,
  // An edit does not clear a breach until its rule has been judged again.
  breaches: (cell) => (cell.meets ?? cell.asRun.meets) === false,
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
  if (!cell || !FILTERS[filter](cell)) return false;
  if (!query || isSought(cell.row)) return true;
  const texts = [cell.doc.name, cell.value ?? "", cell.note ?? "", ...cell.passages.map(textOf)];
  return texts.some(isFoundIn);
}

const wantedRows = () =>
  rowsInOrder().filter((row) => !isNarrowed() || cellsOf(row).some(isWanted));

// Subtopics follow their parent. They start folded, but a search or a filter shows those it finds.

const unfolded = new Set(remembered.unfolded);
const foldedWhileNarrowed = new Set();

function parentOf(row) {
  return row.isSubtopic ? rows.slice(0, row.number).findLast((other) => !other.isSubtopic) : null;
}

function subtopicsOf(row) {
  const end = rows.findIndex((other) => other.number > row.number && !other.isSubtopic);
  return row.isSubtopic ? [] : rows.slice(row.number + 1, end < 0 ? undefined : end);
}

const isUnfolded = ({ label }) =>
  isNarrowed() ? !foldedWhileNarrowed.has(label) : unfolded.has(label);

function setUnfolded({ label }, isOpen) {
  if (isNarrowed()) foldedWhileNarrowed[isOpen ? "delete" : "add"](label);
  else unfolded[isOpen ? "add" : "delete"](label);
  remember({ unfolded: [...unfolded] });
}

/** The grid's rows. A parent stands above the subtopics that were found, even if it was not. */
function drawnRows() {
  const wanted = new Set(wantedRows());
  return rowsInOrder().filter((row) =>
    row.isSubtopic
      ? wanted.has(row) && isUnfolded(parentOf(row))
      : [row, ...subtopicsOf(row)].some((own) => wanted.has(own)),
  );
}
