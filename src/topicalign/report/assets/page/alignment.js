// What is particular to an alignment's grid: passages that tile each document, and a template.

for (const row of rows) row.colour = row.unmatched ? null : row.number;

for (const passage of documents.flatMap((doc) => doc.passages)) {
  const row = rows[passage.topic];
  passage.cell = row?.cells.get(passage.doc);
  passage.cell?.passages.push(passage);
  passage.colour = row?.colour;
  passage.label = row?.label ?? "No topic";
}

const isAddition = (row) => Boolean(row.unmatched && template && row.reference !== template);
const isAdded = (cell) => isAddition(cell.row) && cell.passages.length > 0;
const isAbsent = (cell) => cell.verdict === "missing" || cell.verdict === "mentioned";

// Nobody was asked to have what one document added, so its absence is no gap and raises no doubt.
for (const cell of rows.filter(isAddition).flatMap(cellsOf)) {
  if (cell.verdict === "missing") cell.doubt = null;
}

/** Where a template is given, a passage is judged by its wording against the baseline's. */
function alignmentStatus(cell, baseline = cell.row.cells.get(template)) {
  if (isAdded(cell)) return { symbol: "+", name: "Added", style: "added" };
  if (isAddition(cell.row) && cell.verdict === "missing")
    return { symbol: "·", name: "Not added", style: "empty" };
  if (!template || cell === baseline || !cell.passages.length || !baseline?.passages.length)
    return plainStatus(cell);
  return isSameWording(cell, baseline)
    ? { ...plainStatus(cell), name: "Same wording" }
    : { symbol: "Δ", name: "Wording differs", style: "covered.reworded" };
}

/** Each addition follows the topic that it follows in its document. */
function rowsInOrder() {
  const places = new Map();
  for (const doc of documents) {
    let previous = -1;
    for (const { cell } of doc.passages.filter((passage) => passage.cell)) {
      if (!cell.row.unmatched) previous = cell.row.number;
      else if (isAddition(cell.row)) places.set(cell.row, previous + 0.5);
    }
  }
  const placeOf = (row) => places.get(row) ?? row.number;
  return rows.toSorted((a, b) => placeOf(a) - placeOf(b));
}

function passageStepper() {
  const { targets, at } = reading;
  const step = (id, name, by) => {
    const onclick = () => showTarget((at + by + targets.length) % targets.length, id);
    return el("button.control", { id, onclick }, name);
  };
  const buttons = [step("previous-passage", "Previous", -1), step("next-passage", "Next", 1)];
  return el("p.actions.screen-only", {}, `Passage ${at + 1} of ${targets.length}`, buttons);
}

function documentStrip(doc, labelled) {
  const isLit = (passage) =>
    !query ||
    (passage.cell && isSought(passage.cell.row)) ||
    isFoundIn(doc.name) ||
    isFoundIn(textOf(passage));
  const open = (passage, opener) =>
    passage.cell
      ? openCell(passage.cell, opener, passage)
      : openReader({ doc, targets: [passage], heading: passage.label }, opener);
  return strip(doc, { open, isLit, labelled });
}

const kind = {
  rows: rowsInOrder(),
  filters: {
    gaps: (cell) => !isAddition(cell.row) && (isAbsent(cell) || cell.row.unmatched),
    added: isAdded,
    reworded: (cell) => alignmentStatus(cell).symbol === "Δ",
  },
  statusOf: alignmentStatus,
  bandOf: (row) => (isAddition(row) ? null : row.unmatched ? data.unmatchedTitle : row.group),
  strip: documentStrip,
  factsOf: () => [],
  detailsOf: () => null,
  passageChooser: (cell) => cell.passages.length > 1 && passageStepper(),
  evidenceMarks: () => [],
  open: openReader,
};
