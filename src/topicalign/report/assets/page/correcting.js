// The controls for correcting: buttons and keys, the queue of doubtful cells, and saving.

const VALUE_EXAMPLES = {
  duration: "60 days",
  date: "1 March 2026",
  amount: "USD 1,450",
  percent: "5%",
  number: "12",
  place: "New York",
};
const queue = allCells
  .filter((cell) => cell.asRun.doubt)
  .sort((a, b) => (a.asRun.confidence ?? 0) - (b.asRun.confidence ?? 0));
const typedIn = (id) => byId(id).value.trim() || null;
const buttonsFor = (action) => document.querySelectorAll(`[data-action=${action}]`);
const isCorrectable = () => Boolean(reading) && reading.cell.verdict !== "empty";

/** Give the open cell a verdict and a passage. Its note stays, and so does its passage's value. */
function decide(verdict, passage, change = {}, field = null) {
  const { cell } = reading;
  const edit = {
    verdict,
    span: passage ? spanOf(passage) : null,
    value: (passage === cell.passages[0] && editOf(cell)?.value) || null,
    note: typedIn("note"),
    reviewer: typedIn("reviewer"),
    ...change,
  };
  setEdit(cell, edit, field);
}

function writeNote() {
  const { cell } = reading;
  const note = typedIn("note");
  if (cell.corrected) decide(cell.verdict, cell.passages[0], {}, "note");
  else setEdit(cell, note && { note }, "note");
}

function writeValue() {
  const { cell } = reading;
  const value = typedIn("value") ?? data.noValue;
  const isUnchanged = isAsRun(cell) && value === (cell.asRun.value ?? data.noValue);
  decide("covered", cell.passages[0], { value: isUnchanged ? null : value }, "value");
}

const isAsRun = (cell) => cell.passages === cell.asRun.passages;

function stepThroughQueue(by) {
  const from = queue.indexOf(reading?.cell);
  const inTurn = [...queue.slice(from + 1), ...queue.slice(0, from + 1)];
  const left = inTurn.filter((cell) => cell.doubt && cell !== reading?.cell);
  if (left.length) visit(left.at(by > 0 ? 0 : -1));
}

const visit = (cell) => openCell(cell, cell.button?.offsetParent ? cell.button : null);

/** Show the cells of one key as they now are, wherever they are drawn. */
function showChange(changed) {
  for (const cell of cellsByKey.get(keyOf(changed))) cell.redraw?.();
  const { row } = changed;
  document.querySelector(`.share[data-row="${row.number}"]`)?.replaceWith(coveredShare(row));
  if (view === "compare") drawComparison();
  drawStatus();
  drawDesk();
}

/** An action that changes the open cell, and then shows it anew. */
const onOpenCell = (change) => () => {
  if (!isCorrectable()) return;
  const { cell } = reading;
  change(cell);
  showChange(cell);
  visit(cell);
};

const ACTIONS = {
  next: () => stepThroughQueue(1),
  previous: () => stepThroughQueue(-1),
  confirm: onOpenCell((cell) => decide(cell.verdict, cell.passages[0])),
  missing: onOpenCell(() => decide("missing", null)),
  select: onOpenCell(() => offeredPassage() && decide("covered", offeredPassage())),
  reset: onOpenCell((cell) => setEdit(cell, null)),
  find: () => reading && byId("find").select(),
  value: () => reading && byId("value").select(),
  note: () => reading && byId("note").focus(),
  undo() {
    const cell = undoEdit();
    if (!cell) return;
    showChange(cell);
    visit(cell);
  },
  save() {
    if (buttonsFor("save")[0].disabled) return;
    saveCorrections(typedIn("reviewer"));
    drawDesk();
  },
};
const KEYS = {
  n: "next",
  p: "previous",
  c: "confirm",
  m: "missing",
  s: "select",
  u: "undo",
  f: "find",
  v: "value",
  t: "note",
};

function enable(action, isEnabled) {
  for (const button of buttonsFor(action)) button.disabled = !isEnabled;
}

function drawTally() {
  const count = (test) => allCells.filter(test).length;
  const counts = [
    [count((cell) => cell.verdict === "covered"), "covered"],
    [count(FILTERS.missing), "missing"],
    [count(kind.filters.breaches), "in breach"],
    [count(FILTERS.doubtful), "doubtful"],
    [count(kind.filters.corrected), "corrected"],
  ];
  const parts = counts.filter(([n]) => n).map(([n, name]) => `${n.toLocaleString("en")} ${name}`);
  fill(byId("tally"), parts.join(" · "));
}

function drawDesk() {
  const left = queue.filter((cell) => cell.doubt).length;
  const all = [...entries.values()];
  const drafts = all.filter(({ edit }) => edit && !edit.verdict).length;
  const unsaved = all.filter(
    (entry) => isUnsaved(entry) && (entry.edit?.verdict || entry.saved),
  ).length;
  const warnings = [
    unsaved > 0 && `${counted(unsaved, "unsaved change")}`,
    unsaved > 0 && !storage.works && "this browser will not keep them",
    drafts > 0 && `${counted(drafts, "note")} without a verdict, not saved`,
  ].filter(Boolean);
  fill(byId("queue"), left ? `${counted(left, "doubtful cell")} left` : "No doubtful cell left");
  fill(byId("saved"), warnings.join("; ") || (all.some(({ saved }) => saved) && "All saved"));
  byId("desk").classList.toggle("unsaved", warnings.length > 0);
  document.title = document.title.replace(/^(• )?/, unsaved ? "• " : "");
  onbeforeunload = warnings.length && !storage.works ? (event) => event.preventDefault() : null;
  for (const action of ["next", "previous"]) enable(action, left > 0);
  enable("undo", undoSteps.length > 0);
  enable("save", unsaved > 0 || data.corrections.length > 0 || all.some(({ saved }) => saved));
  drawTally();
}

function drawCorrecting() {
  const { cell } = reading;
  const edit = editOf(cell);
  byId("correcting").hidden = !isCorrectable();
  byId("value").parentElement.hidden = !cell.row.answer || cell.verdict !== "covered";
  byId("value").placeholder = `Such as ${VALUE_EXAMPLES[cell.row.answer]}`;
  const boxes = { value: edit?.value ?? cell.value, note: edit ? edit.note : cell.note };
  for (const [id, text] of Object.entries(boxes)) {
    if (document.activeElement !== byId(id) || byId(id).cell !== cell) byId(id).value = text ?? "";
    byId(id).cell = cell;
  }
  fill(byId("confirm-label"), cell.verdict === "missing" ? "Confirm missing" : "Confirm");
  enable("reset", Boolean(edit));
  enable("missing", cell.verdict === "covered");
  drawOffer();
}

function drawOffer() {
  if (!isCorrectable()) return;
  const { cell } = reading;
  const [offered, edit] = [offeredPassage(), editOf(cell)];
  enable("select", Boolean(offered));
  fill(byId("select-label"), offered && !selectedPassage() ? "Use this passage" : "Use selection");
  const awaitsValue =
    cell.row.answer && cell.verdict === "covered" && !isAsRun(cell) && !edit.value;
  const advice = [
    edit && !edit.verdict && "A note is saved with a verdict: confirm or correct this cell.",
    awaitsValue && "The next run reads the value from this passage, unless you type it.",
    cell.verdict === "missing" && "If the document does cover it, select the words that do.",
    "If the passage is wrong, select the right words in the document.",
  ];
  fill(byId("advice"), advice.find(Boolean));
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.onclick = ACTIONS[button.dataset.action];
}
// Pressing the button must not clear the selection that it is to use.
buttonsFor("select")[0].onmousedown = (event) => event.preventDefault();
document.addEventListener("selectionchange", drawOffer);

for (const [id, write] of Object.entries({ note: writeNote, value: writeValue })) {
  byId(id).oninput = () => {
    write();
    showChange(reading.cell);
    drawReaderHead();
  };
}

byId("reviewer").value = storage.read("reviewer") ?? "";
byId("reviewer").oninput = () => storage.write("reviewer", typedIn("reviewer"));

// Escape or Enter leaves a box, so that letters are commands again.
byId("reader").addEventListener("keydown", (event) => {
  const isDone = event.key === "Escape" || (event.key === "Enter" && event.target.id !== "find");
  if (!isTyping(event) || !isDone || event.isComposing) return;
  event.preventDefault();
  event.stopPropagation();
  byId("reader-text").focus({ preventScroll: true });
});

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.altKey || (isTyping(event) && !(isCommand && key === "s"))) return;
  const action = isCommand ? !event.shiftKey && { z: "undo", s: "save" }[key] : KEYS[key];
  if (!action) return;
  event.preventDefault();
  ACTIONS[action]();
});

// The same page may be open in another tab.
addEventListener("storage", (event) => {
  const key = event.key?.replace("topicalign:cell:", "");
  if (cellsByKey.has(key) && loadEntry(key)) showChange(cellsByKey.get(key)[0]);
});

drawDesk();
