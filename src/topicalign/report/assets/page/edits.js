// The reviewer's edits: what each does to its cell, and how they outlive a reload.
//
// An edit is {verdict, span, value, note, reviewer}, where `span` is the chosen passage's, and
// `value` is what was typed. One with no verdict holds only a note, and corrects nothing yet.

const MOST_UNDO_STEPS = 500;

/** Storage may be switched off or full. The page then says that only saving keeps the work. */
const storage = {
  works: true,
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`topicalign:${key}`));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      localStorage.setItem(`topicalign:${key}`, JSON.stringify(value));
    } catch {
      storage.works = false;
    }
  },
};

// Identical copies of a document share a digest, and so their corrections.
const keyOf = (cell) => `${cell.doc.digest}:${cell.row.label}`;

/** A digest ignores white space, so an edit's span counts the other characters alone. */
function spanOf({ doc, start, end }) {
  return [start, end].map((at) => doc.text.slice(0, at).replace(/\s+/g, "").length);
}

function passageAt(doc, [first, end]) {
  const positions = Array.from(doc.text.matchAll(/\S/g), (match) => match.index);
  return toPassage(doc, [positions[first], positions[end - 1] + 1]);
}

const cellsByKey = new Map();
for (const cell of allCells) {
  cellsByKey.set(keyOf(cell), [...(cellsByKey.get(keyOf(cell)) ?? []), cell]);
  cell.asRun = { ...cell };
}

/** For each key, its `edit`, the edit that was last `saved` to a file, and the `run` that it is of. */
const entries = new Map();
const undoSteps = storage.read(`undo:${data.run}`) ?? [];

const editOf = (cell) => entries.get(keyOf(cell))?.edit ?? null;
const isUnsaved = ({ edit, saved }) => JSON.stringify(edit) !== JSON.stringify(saved);

/** Another run's saved work is in its file, but its unsaved work would be lost, so it carries over. */
function loadEntry(key) {
  const entry = storage.read(`cell:${key}`);
  if (entry?.run === data.run) entries.set(key, entry);
  else if (entry?.edit && isUnsaved(entry)) entries.set(key, { edit: entry.edit, saved: null });
  else return false;
  cellsByKey.get(key).forEach(applyEdit);
  return true;
}

function storeEntry(key, change) {
  const entry = { edit: null, saved: null, ...entries.get(key), ...change, run: data.run };
  entries.set(key, entry);
  storage.write(`cell:${key}`, entry);
  cellsByKey.get(key).forEach(applyEdit);
}

/** `field` names a box that is being typed in: all its keystrokes are one step to undo. */
function setEdit(cell, edit, field = null) {
  const [key, last] = [keyOf(cell), undoSteps.at(-1)];
  if (JSON.stringify(edit) === JSON.stringify(editOf(cell))) return;
  if (!(field && last?.key === key && last.field === field)) {
    undoSteps.push({ key, field, document: cell.doc.number, edit: editOf(cell) });
  }
  storeUndoSteps();
  storeEntry(key, { edit });
}

/** Returns the cell that changed, if any. */
function undoEdit() {
  const step = undoSteps.pop();
  if (!step) return null;
  storeUndoSteps();
  storeEntry(step.key, { edit: step.edit });
  return cellsByKey.get(step.key).find((cell) => cell.doc.number === step.document);
}

function storeUndoSteps() {
  undoSteps.splice(0, undoSteps.length - MOST_UNDO_STEPS);
  storage.write(`undo:${data.run}`, undoSteps);
}

const EDITABLE = (
  "verdict passages confidence doubt wording layout figures couples value valueSpan meets reason " +
  "corrected isConfirmed note reviewer moved"
).split(" ");

function applyEdit(cell) {
  const edit = editOf(cell);
  for (const field of EDITABLE) cell[field] = cell.asRun[field];
  if (edit?.verdict) Object.assign(cell, editedFields(cell.asRun, edit));
}

/** Reading values and judging rules is Python's work, so what an edit unsettles waits for a run. */
function editedFields(asRun, { verdict, span, value, note, reviewer }) {
  const { doc, row } = asRun;
  const isSame =
    verdict === asRun.verdict && (!span || `${span}` === `${spanOf(asRun.passages[0])}`);
  const isConfirmed = isSame && value == null && !asRun.corrected;
  const fields = { verdict, note, reviewer, isConfirmed, corrected: true, moved: false };
  Object.assign(fields, { confidence: null, doubt: null });
  if (!isSame) {
    const chosen = span && passageAt(doc, span);
    const known =
      chosen && [...asRun.passages, asRun.nearest].find((p) => p && overlaps(p, chosen));
    const passages = chosen
      ? [{ ...chosen, citation: known?.citation, heading: known?.heading }]
      : [];
    Object.assign(fields, { passages, wording: null, layout: [], figures: null, couples: [] });
  }
  if (!isSame || value != null) {
    const shown = value?.toLowerCase() === data.noValue ? null : value;
    Object.assign(fields, { value: shown, valueSpan: null }, rulingOn(row, verdict));
  }
  return fields;
}

function rulingOn({ rule, forbidden }, verdict) {
  if (!rule) return {};
  if (forbidden) return { meets: verdict === "missing", reason: null };
  if (verdict === "missing") return { meets: false, reason: "it is missing" };
  return { meets: null, reason: "the next run checks the rule" };
}

for (const key of cellsByKey.keys()) loadEntry(key);
