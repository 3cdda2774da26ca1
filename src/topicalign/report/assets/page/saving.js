// Where edits are kept when there is no server: in the browser's storage, until they are saved as
// a file. The other scripts call only `keep`, `save` and `drawSaving`.
//
// A cell's entry has its `edit`, the edit that was last `saved` to a file, and the `run` that it is
// of. Entries are filed under their checklist, since a topic may mean something else in another.

const savedEdits = new Map();
/** Earlier work that the run was not given, and that is not shown unless the reviewer says so. */
const lacking = new Map();

function keep(key) {
  const entry = { edit: edits.get(key), saved: savedEdits.get(key), run: data.run };
  storage.write(`${data.checklist}:${key}`, entry);
  storage.write(`undo:${data.run}`, undoSteps);
  lacking.delete(key);
}

/** `name` signs the work that has no name yet. */
function save(name) {
  for (const [key, edit] of edits) {
    if (isEqual(edit, savedEdits.get(key))) continue;
    if (edit?.verdict) putEdit(key, { ...edit, reviewer: edit.reviewer ?? name });
    savedEdits.set(key, isCorrection(edit) ? edits.get(key) : null);
    keep(key);
  }
  const line = (correction) => `${JSON.stringify(correction, (_, value) => value ?? undefined)}\n`;
  const file = new Blob(allCorrections().map(line), { type: "application/jsonl" });
  el("a", { href: URL.createObjectURL(file), download: "corrections.jsonl" }).click();
}

/** Whether the run was given what an edit says. */
function isInRun(key, edit) {
  const [{ asRun }] = cellsAt(key);
  if (edit.takesBack) return !asRun.corrected;
  const values = [null, asRun.value, ...givenFor({ ...asRun, asRun }).map(({ value }) => value)];
  return (
    asRun.corrected &&
    isSameFinding(asRun, edit) &&
    values.includes(edit.value ?? null) &&
    (asRun.note ?? "").includes(edit.note ?? "")
  );
}

/** Unsaved work carries over from this checklist's other runs. Any other is only offered. */
function load(name) {
  const [, checklist, key] = name?.match(/^topicalign:(\w+):([^]+)/) ?? [];
  if (!checklists.includes(checklist) || !cellsAt(key).length) return;
  const { edit, saved, run } = storage.read(`${checklist}:${key}`) ?? {};
  const isOwn = checklist === data.checklist;
  if (isOwn && run === data.run) {
    savedEdits.set(key, saved);
    putEdit(key, edit);
  } else if (edit && !isInRun(key, edit)) {
    if (isOwn && !isEqual(edit, saved)) putEdit(key, edit);
    else if (!edits.has(key) && (isOwn || !storage.read(`${data.checklist}:${key}`)))
      lacking.set(key, edit);
  }
  return key;
}

/** So that a later run, if it lacks them, can say so. Their quotes are not stored. */
function rememberGivenCorrections() {
  for (const cell of allCells().filter(({ asRun }) => asRun.corrected && !asRun.doubt)) {
    const [key, { verdict, evidence, note, reviewer }] = [keyOf(cell), cell.asRun];
    if (edits.has(key) || lacking.has(key)) continue;
    const edit = {
      verdict,
      span: spanOf(evidence[0]),
      value: givenFor(cell).at(-1)?.value,
      note,
      reviewer,
    };
    storage.write(`${data.checklist}:${key}`, { edit, saved: edit });
  }
}

function settleLacking(isRestored) {
  for (const [key, edit] of lacking) {
    if (isRestored) setEdit(cellsAt(key)[0], edit);
    else keep(key);
  }
  showChanges();
}

function lackNotice(keys, ...rest) {
  const names = keys
    .map((key) => cellsAt(key)[0])
    .map(({ row, doc }) => `${row.label} in ${doc.name}`);
  const listed = names.slice(0, 3).join("; ") + (names.length > 3 ? "; …" : "");
  const words = `This run lacks earlier work on ${counted(keys.length, "cell")} (${listed}). `;
  return keys.length > 0 && el("p.caution", {}, words, rest);
}

function drawSaving() {
  const unsaved = [...edits].filter(
    ([key, edit]) => !isEqual(isCorrection(edit) ? edit : null, savedEdits.get(key)),
  ).length;
  const hasSaved = [...savedEdits.values()].some(Boolean);
  const warning = unsaved > 0 && counted(unsaved, "unsaved change");
  const risk = unsaved > 0 && !storage.works && "this browser will not keep them";
  const warnings = drawWarnings([warning, risk], hasSaved);
  document.title = document.title.replace(/^(• )?/, unsaved ? "• " : "");
  onbeforeunload = warnings.length && !storage.works ? (event) => event.preventDefault() : null;
  enable("save", unsaved > 0 || hasSaved || data.corrections.length > 0);
  const choices = [
    el("button.control", { onclick: () => settleLacking(true) }, "Restore it"),
    " ",
    el("button.control", { onclick: () => settleLacking(false) }, "Forget it"),
  ];
  fill(
    byId("lacking"),
    lackNotice([...lacking.keys()], "Was it given the latest corrections file? ", choices),
    lackNotice(savedSinceRun, "It is shown here. Give the next run the file that you saved last."),
  );
}

// An edited checklist is another checklist, whose page is likely to be written over this one.
const pageName = `page:${location.pathname}`;
const checklists = [...new Set([...(storage.read(pageName) ?? []), data.checklist])];
storage.write(pageName, checklists);
storage.tried(() => Object.keys(localStorage))?.forEach(load);
undoSteps.push(...(storage.read(`undo:${data.run}`) ?? []));
rememberGivenCorrections();
const savedSinceRun = [...savedEdits]
  .filter(([key, edit]) => edit && !isInRun(key, edit))
  .map(([key]) => key);

// The same page may be open in another tab.
addEventListener("storage", ({ key: name }) => {
  const key = load(name);
  if (key) showChanges(cellsAt(key));
});
