// The controls for correcting: buttons, boxes and keys, and the queue of doubtful cells.

const typedIn = (id) => byId(id).value.trim().replace(/\s+/g, " ") || null;
const buttonsFor = (action) => document.querySelectorAll(`[data-action=${action}]`);

function enable(action, isEnabled, label) {
  for (const button of buttonsFor(action)) button.disabled = !isEnabled;
  if (label) fill(buttonsFor(action)[0].firstElementChild, label);
}

/** Why the reader has nothing to correct, if it has not. */
function obstacle() {
  if (!reading?.cell) return "Open a cell first.";
  if (reading.cell.verdict === "empty") return "This document has no text.";
  return reading.cell.row.unmatched ? "This passage is on no topic of the checklist." : null;
}

const isNewPassage = (passage) =>
  passage && !isEqual(spanOf(passage), spanOf(reading.cell.evidence[0]));

/** What "Confirm" records. The nearest passage of a missing topic is shown only to be checked. */
const confirmedPassage = () =>
  reading.cell.evidence.length ? shownPassage() : (selectedPassage() ?? reading.sought);

/**
 * Give the open cell this passage, or with none call it missing. Its note stays. If its finding
 * stays too, so do its value and the names of those who decided it.
 */
function decide(passage, change = {}, field = null) {
  const { cell } = reading;
  const finding = { verdict: passage ? "covered" : "missing", span: spanOf(passage) };
  const stays = isSameFinding(cell, finding);
  const names = [...((stays && cell.reviewer?.split("; ")) || []), typedIn("reviewer")];
  const reviewer = [...new Set(names.filter(Boolean))].join("; ") || null;
  const value = (stays && editOf(cell)?.value) || null;
  setEdit(cell, { ...finding, value, note: cell.note || null, reviewer, ...change }, field);
}

/** A note decides nothing, so it confirms no cell, and settles no dispute. */
function writeNote() {
  const [{ cell }, note] = [reading, byId("note").value.trim() || null];
  if (cell.corrected && !cell.doubt) decide(cell.evidence[0], { note }, "note");
  else if (editOf(cell)?.takesBack) setEdit(cell, { takesBack: true, note }, "note");
  else setEdit(cell, note && { note }, "note");
  showChanges(cellsAt(keyOf(cell)));
  drawReaderHead();
}

/** The value in the box, as the next run is sure to read it; or undefined if it might not. */
function typedValue() {
  const { row, value } = reading.cell;
  const { pattern, choices } = data.valueBoxes[row.answer];
  const typed = typedIn("value") ?? data.noValue;
  const listed = [data.noValue, ...(choices ?? [])].find(
    (c) => c.toLowerCase() === typed.toLowerCase(),
  );
  if (listed || choices) return listed;
  if (typed === value || !pattern) return typed;
  if (!new RegExp(`^(?:${pattern})$`, "i").test(typed)) return undefined;
  // 31 June would be taken for 1 July.
  const day = row.answer === "date" && typed.match(/^\d\d?\b|(?<=-\d\d-| )\d\d?\b/)?.[0];
  const date = new Date(typed.includes("-") ? typed : `${typed} UTC`);
  return !day || date.getUTCDate() === Number(day) ? typed : undefined;
}

/** A value goes with the passage that is shown, and is recorded only once it is whole. */
function writeValue() {
  if (!byId("value").isChanged) return;
  const [{ cell }, value, typed] = [reading, typedValue(), typedIn("value")];
  byId("value").isChanged = false;
  const [passage, complaint] = [shownPassage(), `“${typed}” was not recorded. ${valueAdvice()}`];
  const isAsRun = isSameFinding(cell.asRun, { verdict: "covered", span: spanOf(passage) });
  const isUnchanged = isAsRun && value?.toLowerCase() === cell.asRun.value?.toLowerCase();
  const hasMoved = value && isNewPassage(passage);
  if (value) decide(passage, { value: isUnchanged ? null : value });
  if (hasMoved) Object.assign(reading, { targets: cell.evidence, at: 0, sought: null });
  afterClick(() => {
    if (!value) tell(complaint);
    showChanges(cellsAt(keyOf(cell)));
    if (reading?.cell === cell) (hasMoved ? redrawReader : drawReaderHead)();
  });
}

/** A press elsewhere leaves the box, and drawing then would move a button from under the pointer. */
function afterClick(draw) {
  if (!isPressed) return draw();
  addEventListener("pointerup", () => setTimeout(draw), { once: true });
}
let isPressed = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(type, () => (isPressed = type === "pointerdown"));
}

const valueAdvice = () =>
  `Write it like “${data.valueBoxes[reading.cell.row.answer].example}”, or “${data.noValue}”.`;

function valueObstacle() {
  const { row } = reading.cell;
  if (!row.answer) return `“${row.label}” takes no value. T types a note.`;
  return shownPassage() ? null : "Select the words that give the value first.";
}

const queue = () => allCells().filter((cell) => cell.rank != null && !cell.row.unmatched);

function stepThroughQueue(by) {
  const cells = queue().sort((a, b) => a.rank - b.rank);
  const from = cells.indexOf(reading?.cell);
  const inTurn = [...cells.slice(from + 1), ...cells.slice(0, from + 1)];
  const left = inTurn.filter((cell) => cell.doubt && cell !== reading?.cell);
  if (left.length) visit(left.at(by > 0 ? 0 : -1));
}

function visit(cell) {
  const parent = parentOf(cell.row);
  if (parent && !isUnfolded(parent)) {
    setUnfolded(parent, true);
    drawGrid();
  }
  openCell(cell, cell.button?.offsetParent ? cell.button : null);
}

/** Show these cells as they now are, wherever they are drawn. */
function showChanges(cells = allCells()) {
  for (const cell of cells) cell.redraw?.();
  for (const row of new Set(cells.map((cell) => cell.row))) {
    document.querySelector(`.share[data-row="${row.number}"]`)?.replaceWith(coveredShare(row));
  }
  drawSummaries();
  drawDesk();
}

function showAgain(cell) {
  if (!cell) return;
  showChanges(cellsAt(keyOf(cell)));
  visit(cell);
}

/** An action that changes the open cell, and then shows it anew. */
const onOpenCell = (change) => () => {
  if (obstacle()) return;
  change(reading.cell);
  showAgain(reading.cell);
};

/** Where there is no box, what is typed next must not run as commands. */
const inBox = (id, reason) => () => {
  if (reason()) return pauseKeys(reason());
  if (id !== "find") holdSelection();
  byId(id).focus();
  if (id !== "note") byId(id).select();
};

const ACTIONS = {
  next: () => stepThroughQueue(1),
  previous: () => stepThroughQueue(-1),
  confirm: onOpenCell(() => decide(confirmedPassage())),
  missing: onOpenCell(() => decide(null)),
  select: onOpenCell(() => shownPassage() && decide(shownPassage())),
  takeBack: onOpenCell((cell) =>
    setEdit(cell, cell.asRun.corrected && cell.corrected ? { takesBack: true } : null),
  ),
  find: inBox("find", () => !reading && obstacle()),
  value: inBox("value", () => obstacle() ?? valueObstacle()),
  note: inBox("note", obstacle),
  undo: () => showAgain(undoEdit()),
  save() {
    if (reading) writeValue();
    if (!buttonsFor("save")[0].disabled) save(typedIn("reviewer"));
    drawDesk();
  },
};
const KEYS = { n: "next", p: "previous", c: "confirm", m: "missing", s: "select" };
Object.assign(KEYS, { r: "takeBack", u: "undo", f: "find", v: "value", t: "note" });

function drawDesk() {
  const left = queue().filter((cell) => cell.doubt).length;
  fill(byId("queue"), left ? `${counted(left, "doubtful cell")} left` : "No doubtful cell left");
  for (const action of ["next", "previous"]) enable(action, left > 0);
  enable("undo", undoSteps.length > 0);
  drawSaving();
}

function drawCorrecting() {
  byId("correcting").hidden = Boolean(obstacle());
  if (obstacle()) return;
  const { cell } = reading;
  const box = data.valueBoxes[cell.row.answer];
  if (byId("value").cell !== cell) {
    byId("value").placeholder = box?.example ?? "";
    fill(
      byId("choices"),
      box?.choices?.map((value) => el("option", { value })),
    );
  }
  if (byId("value").cell !== cell || !byId("value").isChanged) {
    Object.assign(byId("value"), { cell, value: cell.value ?? "", isChanged: false });
  }
  if (byId("note").value.trim() !== cell.note) byId("note").value = cell.note ?? "";
  drawOffer();
}

/** The buttons say what they would record. */
function drawOffer() {
  if (obstacle()) return;
  const { cell } = reading;
  const [confirmed, edit] = [confirmedPassage(), editOf(cell)];
  const what = selectedPassage() ? " selection" : isNewPassage(confirmed) ? " this passage" : "";
  enable("confirm", true, `Confirm${confirmed ? what : " missing"}`);
  enable("missing", cell.verdict === "covered" || confirmed);
  enable("select", !confirmed && shownPassage());
  enable("takeBack", edit || cell.corrected, edit?.takesBack ? "Put back" : "Take back");
  byId("value").parentElement.hidden = Boolean(valueObstacle());
  const isUnreadable = byId("value").isChanged && !typedValue();
  byId("value").ariaInvalid = String(Boolean(isUnreadable));
  const advice = [
    isUnreadable && `Not recorded yet. ${valueAdvice()}`,
    edit?.note && !edit.verdict && "A note is saved with a verdict: confirm or correct this cell.",
    cell.row.answer &&
      cell.was &&
      edit?.span &&
      !edit.value &&
      "The next run reads the value, unless you type it.",
    cell.verdict === "missing" && "If the document does cover it, select the words that do.",
    "If the passage is wrong, select the right words.",
  ];
  fill(byId("advice"), advice.find(Boolean));
}

let areKeysPaused = false;
const message = document.body.appendChild(el("p.screen-only", { id: "message", role: "alert" }));
const tell = (words) => fill(message, words);

function pauseKeys(reason) {
  areKeysPaused = true;
  tell(`${reason} Keys do nothing until you press Escape.`);
}

function resumeKeys() {
  areKeysPaused = false;
  tell(null);
}

/** Returns whether the key was dealt with. Escape or Enter leaves a box, or ends a pause. */
function onKey(event) {
  const key = event.key?.toLowerCase() ?? "";
  const isDone = ["escape", "enter"].includes(key) && !event.isComposing;
  if (event.altKey || document.querySelector("dialog[open]")) return false;
  if (event.ctrlKey || event.metaKey) {
    const action = !event.shiftKey && { s: "save", z: !isTyping(event) && "undo" }[key];
    if (action) ACTIONS[action]();
    return action;
  }
  if (isTyping(event)) {
    resumeKeys();
    const { id } = event.target;
    if (!isDone || !byId("reader").contains(event.target) || (id === "find" && key === "enter"))
      return false;
    const staysOpen = id === "value" && key === "enter" && event.target.ariaInvalid === "true";
    if (!staysOpen) byId("reader-text").focus({ preventScroll: true });
    return true;
  }
  if (areKeysPaused) {
    if (isDone) resumeKeys();
    return isDone || key.length === 1;
  }
  if (!/^[\p{L}\p{N}]$/u.test(key)) return false;
  tell(null);
  if (KEYS[key]) ACTIONS[KEYS[key]]();
  else pauseKeys(`“${event.key}” is no command. V types a value, and T a note.`);
  return true;
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.onclick = ACTIONS[button.dataset.action];
}
// Pressing a button must not clear the selection that it is to use.
byId("correcting").onmousedown = (event) => {
  if (!selectedPassage()) return;
  if (event.target.closest("button")) event.preventDefault();
  else holdSelection();
};
byId("note").oninput = writeNote;
// Turning to another window leaves a half-typed value in its box.
byId("value").onblur = () => reading && (document.hasFocus() || typedValue()) && writeValue();
byId("value").oninput = ({ target }) => {
  target.isChanged = true;
  if (typedValue()) enable("save", true);
  drawOffer();
};
byId("reader").addEventListener("drawn", drawCorrecting);
document.addEventListener("selectionchange", drawOffer);
addEventListener("pointerdown", resumeKeys);
addEventListener(
  "keydown",
  (event) => {
    if (!onKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

drawDesk();
