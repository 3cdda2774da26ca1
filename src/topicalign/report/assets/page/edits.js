// The reviewer's edits: what each does to its cell, and the correction that it makes.
//
// An edit is {verdict, span, value, note, reviewer}, where `span` is the chosen passage's, and
// `value` is what was typed. With no verdict it is only a note, or it has `takesBack` and withdraws
// an earlier run's correction. Each change is handed to `keep`, in saving.js or
// sending.js.

const MOST_UNDO_STEPS = 500;
const edits = new Map();
const undoSteps = [];

// Identical copies of a document share a digest, and so their corrections.
const keyOf = (cell) => `${cell.doc.digest}:${cell.row.label}`;
const editOf = (cell) => edits.get(keyOf(cell)) ?? null;
const isEqual = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
const isCorrection = (edit) => Boolean(edit?.verdict || edit?.takesBack);

function cellsAt(key) {
  const [, digest, label] = key.match(/^(\w*):?([^]*)/);
  const row = rows.find((row) => row.label === label && !row.unmatched);
  return row ? cellsOf(row).filter((cell) => cell.doc.digest === digest) : [];
}

/** A digest ignores white space, so an edit's span counts the other characters alone. */
function spanOf(passage) {
  const count = (at) => passage.doc.text.slice(0, at).replace(/\s+/g, "").length;
  return passage ? [count(passage.start), count(passage.end)] : null;
}

function passageAt(doc, [first, end]) {
  const positions = Array.from(doc.text.matchAll(/\S/g), (match) => match.index);
  return toPassage(doc, [positions[first], positions[end - 1] + 1]);
}

const isSameFinding = (cell, { verdict, span }) =>
  verdict === cell.verdict && isEqual(span, spanOf(cell.evidence[0]));

/** Show an edit in its cells, without keeping it. */
function putEdit(key, edit) {
  edits.set(key, edit);
  for (const cell of cellsAt(key)) {
    for (const field of cell.edited ?? []) cell[field] = cell.asRun[field];
    const fields = edit ? editedFields(cell.asRun, edit) : {};
    Object.assign(cell, fields, { edited: Object.keys(fields) });
  }
}

/** `field` names a box that is being typed in: all its keystrokes are one step to undo. */
function setEdit(cell, edit, field = null) {
  const [key, last] = [keyOf(cell), undoSteps.at(-1)];
  if (isEqual(edit, editOf(cell))) return;
  if (!(field && last?.key === key && last.field === field)) {
    undoSteps.push({ key, field, document: cell.doc.number, edit: editOf(cell) });
  }
  undoSteps.splice(0, undoSteps.length - MOST_UNDO_STEPS);
  putEdit(key, edit);
  keep(key);
}

/** Returns the cell that changed, if any. */
function undoEdit() {
  const step = undoSteps.pop();
  if (!step) return null;
  putEdit(step.key, step.edit);
  keep(step.key, step);
  return cellsAt(step.key).find((cell) => cell.doc.number === step.document);
}

/** Reading values and judging rules is Python's work, so what an edit unsettles waits for a run. */
function editedFields(asRun, edit) {
  const { verdict, span, value, note, reviewer, takesBack } = edit;
  const { doc, row } = asRun;
  if (takesBack) {
    const doubt = "its correction was taken back, so the next run decides";
    return { note, reviewer, doubt, corrected: false, ...rulingOn(row) };
  }
  if (!verdict) return { note };
  const isSame = isSameFinding(asRun, edit);
  const isConfirmed = isSame && value == null && !asRun.corrected;
  const fields = { verdict, note, reviewer, isConfirmed, corrected: true, moved: false };
  Object.assign(fields, { confidence: null, doubt: null, was: null });
  Object.assign(fields, { modelSays: null, modelFailed: null });
  if (isSame && value == null) return fields;
  if (!isSame) {
    const chosen = span && passageAt(doc, span);
    const known = [...asRun.evidence, asRun.nearest, ...doc.passages].find(
      (passage) => passage && chosen && overlaps(passage, chosen),
    );
    const evidence = chosen
      ? [{ ...chosen, citation: known?.citation, heading: known?.heading }]
      : [];
    const nearest = asRun.evidence[0] ?? asRun.nearest;
    Object.assign(fields, { evidence, passages: evidence, nearest });
    Object.assign(fields, { wording: null, layout: [], figures: null, couples: [] });
  }
  const shown = value === data.noValue ? null : value;
  return { ...fields, was: asRun, value: shown, valueSpan: null, ...rulingOn(row, verdict) };
}

function rulingOn({ rule, forbidden }, verdict) {
  if (!rule) return {};
  if (forbidden && verdict) return { meets: verdict === "missing", reason: null };
  if (verdict === "missing") return { meets: false, reason: "it is missing" };
  return { meets: null, reason: `the next run checks the rule, ${rule}` };
}

const exactTextOf = ({ doc, start, end }) => doc.exact.slice(start, end);

/** The given corrections that decided a cell. One made on an earlier draft has another digest. */
const givenFor = ({ doc, row, asRun }) =>
  data.corrections.filter(
    ({ topic, digest, document }) =>
      topic === row.label && (digest === doc.digest || (asRun.corrected && document === doc.id)),
  );

/** What the reviewer turned down, now or before, less any passage that they have come back to. */
function rejectedFor(cell, quote) {
  const shown = cell.asRun.evidence[0] ?? (quote ? null : cell.asRun.nearest);
  const isTurnedDown = shown && !(quote && overlaps(shown, quote));
  const passages = [
    ...givenFor(cell).flatMap((correction) => correction.rejected ?? []),
    isTurnedDown && { text: exactTextOf(shown), heading: shown.heading },
  ].filter(Boolean);
  const quoted = quote && exactTextOf(quote);
  const isQuoted = ({ text }) => quoted && (quoted.includes(text) || text.includes(quoted));
  const distinct = new Map(passages.filter((p) => !isQuoted(p)).map((p) => [p.text, p]));
  return distinct.size ? [...distinct.values()] : null;
}

/** The next run reads a figure from the quote alone, so any other value is written out. */
function keptValue(cell) {
  const { evidence, asRun, value, valueSpan, row } = cell;
  if (!evidence.length || evidence !== asRun.evidence) return null;
  const typedBefore = asRun.corrected ? givenFor(cell).at(-1)?.value : null;
  if (row.answer === "yes/no") return value?.toLowerCase() ?? typedBefore;
  return typedBefore ?? (valueSpan && overlaps(evidence[0], valueSpan) ? null : value);
}

/** A cell's edit as a line of the corrections file. Its positions count code points. */
function correctionOf(cell) {
  const { verdict, value, note, reviewer } = editOf(cell);
  const [quote] = cell.evidence;
  return {
    format: data.correctionsFormat,
    document: cell.doc.id,
    digest: cell.doc.digest,
    topic: cell.row.label,
    verdict,
    quote: quote && exactTextOf(quote),
    heading: quote?.heading,
    start: quote && [...cell.doc.exact.slice(0, quote.start)].length,
    rejected: rejectedFor(cell, quote),
    value: value ?? keptValue(cell),
    note,
    reviewer,
  };
}

/** Those that the run was given, with this page's edits over them.

What an edit replaces is written as withdrawn, so that merging an older file does not restore it. */
function allCorrections() {
  const edited = [...edits].filter(([, edit]) => isCorrection(edit)).map(([key]) => cellsAt(key));
  const replaced = new Set(edited.flat().flatMap(givenFor));
  const withdrawals = [
    ...data.withdrawals,
    ...[...replaced].map((given) => ({ ...given, verdict: "withdrawn" })),
  ];
  const revised = (made) => {
    const earlier = withdrawals.filter(
      ({ topic, digest, document }) =>
        topic === made.topic && (digest === made.digest || document === made.document),
    );
    const revision = Math.max(0, ...earlier.map(({ revision }) => (revision ?? 0) + 1));
    return { ...made, revision: revision || null };
  };
  const decided = edited.filter(([cell]) => editOf(cell).verdict);
  return [
    ...data.corrections.filter((given) => !replaced.has(given)),
    ...decided.map(([cell]) => revised(correctionOf(cell))),
    ...withdrawals,
  ];
}
