// Following the server: its rows come in, and only the cells that differ are drawn again.

const [BUSY_PAUSE_MS, IDLE_PAUSE_MS] = [100, 1000];
// However large the grid, taking its changes uses at most this share of the time.
const SHARE_OF_TIME = 0.25;
let latest = { version: -1, tasks: { reading: "Opening" }, problems: [], skipped: [], notes: [] };
let [isCutOff, isWoken, wake, areSummariesStale] = [false, false, null, false];

const isWorking = () => latest.due > 0 || Object.keys(latest.tasks).length > 0;

function followSoon() {
  isWoken = true;
  wake?.();
}

async function follow() {
  for (;;) {
    const start = performance.now();
    isWoken = false;
    const asked = request("changes", { since: latest.version });
    const changes = await asked.then((reply) => reply.json()).catch(() => null);
    isCutOff = !changes;
    if (changes) await new Promise((done) => afterClick(() => done(takeChanges(changes))));
    // A server that has only just started does not know the cells yet, and would refuse.
    const isReady = changes && !changes.tasks.reading && !changes.tasks.topics;
    if (isReady && unsent().some(([, parcel]) => parcel.hasLeft)) save();
    drawWorkspace();
    const usual = isWorking() && !isCutOff ? BUSY_PAUSE_MS : IDLE_PAUSE_MS;
    const pause = Math.max(usual, (performance.now() - start) * (1 / SHARE_OF_TIME - 1));
    // A new question's first cell is not kept waiting.
    const wait = awaitedLabel && latest.due ? BUSY_PAUSE_MS / 2 : pause;
    if (!isWoken) await new Promise((done) => setTimeout((wake = done), wait));
  }
}

function takeChanges(changes) {
  if (changes.edition !== data.edition) {
    latest = { ...changes, version: latest.version };
    return reopen();
  }
  latest = changes;
  const drawing = { isReshaped: false, cells: [] };
  if (changes.rows) takeRows(changes, drawing);
  drawing.cells.push(...settleEdits(changes.version));
  for (const key of new Set(drawing.cells.map(keyOf))) {
    if (edits.get(key)) putEdit(key, edits.get(key));
  }
  for (const key of drawing.isReshaped ? edits.keys() : []) {
    if (!cellsAt(key).length) edits.delete(key); // its topic is gone
  }
  drawChanges(drawing);
}

function takeRows(changes, drawing) {
  data.corrections = changes.corrections;
  Object.assign(data.valueBoxes, changes.valueBoxes);
  changes.markup.forEach((spans, number) => {
    documents[number].markup = spans.map(([start, end]) => ({ start, end }));
  });
  const [before, sent] = [rows, changes.rows].map((own) => new Map(own.map((r) => [r.label, r])));
  const compared = rows[comparison.number]?.label;
  drawing.isReshaped = !isEqual([...before.keys()], changes.labels);
  rows.length = 0;
  changes.labels.forEach((label, number) => {
    const [old, saved] = [before.get(label), sent.get(label)];
    if (!saved) return rows.push(Object.assign(old, { number }));
    putRow(saved, number);
    const row = rows[number];
    cellsOf(row).forEach((cell, at) => (cell.packed = JSON.stringify(saved.cells[at])));
    const isAlike = old && ["form", "group", "isSubtopic"].every((k) => isEqual(old[k], row[k]));
    if (isAlike && cellsOf(old).every(({ doc }) => row.cells.has(doc))) {
      rows[number] = renewed(old, row, drawing.cells);
    } else {
      drawing.isReshaped = true;
      drawing.cells.push(...cellsOf(row));
    }
  });
  const place = changes.labels.indexOf(compared);
  comparison.number =
    place >= 0 ? place : Math.max(0, Math.min(comparison.number, rows.length - 1));
}

/** The row and its cells stay the objects that the grid's buttons and the reader hold. */
function renewed(row, fresh, changed) {
  for (const [doc, cell] of fresh.cells) {
    const own = row.cells.get(doc) ?? {};
    fresh.cells.set(doc, own);
    if (own.packed === cell.packed) continue;
    const kept = { row, button: own.button, redraw: own.redraw, rank: cell.rank ?? own.rank };
    for (const field of Object.keys(own)) delete own[field];
    Object.assign(own, cell, kept).asRun.row = row;
    changed.push(own);
  }
  return Object.assign(row, fresh, { query: undefined });
}

function drawChanges({ isReshaped, cells }) {
  const arrived = cells.filter((cell) => !cell.button);
  if (isReshaped || (isNarrowed() && arrived.some(isWanted))) redrawInPlace();
  else if (!isNarrowed()) arrived.forEach(placeCell);
  if (reading?.cell && !rows.includes(reading.cell.row)) closeReader();
  if (cells.includes(reading?.cell)) followInReader(reading.cell);
  areSummariesStale ||= isReshaped || cells.length > 0;
  // Another row's cells must not disturb one that is being read side by side.
  const isUntouched =
    view === "compare" && !cells.some(({ row }) => row === rows[comparison.number]);
  if (isUntouched && !isReshaped) return cells.forEach((cell) => cell.redraw?.());
  if (areSummariesStale) showChanges(cells);
  areSummariesStale = false;
}

const headingOf = (row) => byId("grid").querySelector(`.topic[data-row="${row.number}"]`);

function placeCell(cell) {
  const heading = headingOf(cell.row)?.closest("th"); // a folded subtopic has none
  const box = areDocumentsAcross
    ? heading?.parentElement.cells[1 + cell.doc.number]
    : byId("grid").querySelector("tbody")?.rows[cell.doc.number]?.cells[heading?.cellIndex];
  if (!box) return;
  box.replaceWith(gridCell(cell, areDocumentsAcross ? cellInWords : cellInSymbols));
  cell.button.tabIndex = -1;
}

/** The whole grid, with the focus and the open cell where they were. */
function redrawInPlace() {
  const focused = byId("grid").contains(document.activeElement) && document.activeElement;
  const cell = focused && allCells().find(({ button }) => button === focused);
  const label = focused && focused.closest("th")?.querySelector(".topic bdi")?.textContent;
  refold();
  const row = rows.find((row) => row.label === label) ?? rows[0];
  if (focused) (cell?.button ?? (row && headingOf(row)))?.focus({ preventScroll: true });
}

/** The text is drawn again only if its passages moved, and never from under a selection. */
function followInReader(cell) {
  const targets = cell.evidence.length ? [...cell.evidence] : [cell.nearest].filter(Boolean);
  const places = (passages) => passages.map(({ start, end }) => [start, end]);
  const hasMoved = !isEqual(places(targets), places(reading.targets));
  Object.assign(reading, { targets, at: hasMoved ? 0 : reading.at });
  (hasMoved && !selectedPassage() ? redrawReader : drawReaderHead)();
}
