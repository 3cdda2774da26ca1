// The controls that only a server can answer: questions, topics, files, downloads and progress.

const RULE_FIELDS = ["at_least", "at_most", "one_of"];
const LIMIT_EXAMPLES = { amount: "USD 1,450", date: "1 March 2026", duration: "30 days" };
Object.assign(LIMIT_EXAMPLES, { number: "12", percent: "5%" });
const CHOICE_EXAMPLES = {
  "yes/no": "Blank requires yes. Or write “no”, or “yes; no”",
  place: "New York; Ontario",
};
const NOTICES_SHOWN = 3;
const CUT_OFF =
  "The server has stopped. Start it again, and open its new link. What was saved is in the folder.";
let [uploading, awaitedLabel, shownNotices] = [null, null, null];
let mishaps = remembered.mishaps ?? []; // of uploads and corrections, until the next question

/** Returns whether it was done. If not, `complain` is told why. */
async function attempt(action, complain = tell) {
  try {
    await action();
    return true;
  } catch (error) {
    complain(error instanceof Refusal ? error.message : `That was not done. ${CUT_OFF}`);
    return false;
  } finally {
    followSoon();
  }
}

const command = (path, body) => attempt(() => post(path, body));

/** The documents are part of the page, so a change to them opens it anew, once nothing is in hand. */
function reopen() {
  const isInHand = byId("value").isChanged || unsent().length || draftNotes();
  if (uploading || isInHand || document.querySelector("dialog[open]")) return;
  const open = reading?.cell && [reading.cell.row.label, reading.doc.id];
  const isAsking = document.activeElement === byId("question");
  remember({ question: byId("question").value, isAsking, open, mishaps });
  location.reload();
}

function drawWorkspace() {
  const { tasks, due, stopped, open, isSuggested } = latest;
  const progress = [
    uploading,
    !uploading && latest.edition !== data.edition && "New documents wait for your edit",
    ...Object.values(tasks),
    due > 0 && `${counted(due, "cell")} to go`,
    stopped > 0 && `Stopped with ${counted(stopped, "cell")} to go`,
  ];
  writeOnce(byId("progress"), isCutOff ? "" : progress.filter(Boolean).join(" · "));
  byId("cancel").hidden = isCutOff || !(due || tasks.topics || tasks.llm);
  byId("resume").hidden = isCutOff || !stopped;
  byId("suggestion").hidden = !isSuggested || view !== "grid";
  byId("compare-two").disabled = documents.length < 2;
  const isComplete = rows.length > 0 && documents.length > 0 && !due && !stopped;
  for (const button of document.querySelectorAll("[data-download]")) button.disabled = !isComplete;
  if (byId("consult")) {
    writeOnce(byId("consult"), `Send ${counted(open ?? 0, "doubtful cell")} to the language model`);
    Object.assign(byId("consult"), { hidden: !open, disabled: Boolean(tasks.llm) });
  }
  drawBeginning();
  drawNotices();
  showAwaited();
}

/** A live region is read out whenever it is written. */
const writeOnce = (element, words) => element.textContent === words || fill(element, words);

function drawBeginning() {
  const isReading = latest.tasks.reading || latest.edition !== data.edition;
  let words = "Type a question above, or add a checklist.";
  if (latest.tasks.topics) words = "Finding the folder's topics. You can ask a question meanwhile.";
  if (!documents.length)
    words = isReading ? "Reading…" : "Drop documents here, or choose Add files.";
  writeOnce(byId("beginning"), words);
  byId("beginning").hidden = view !== "grid" || (documents.length > 0 && rows.length > 0);
  document.querySelector("#grid-view .legend").hidden = !documents.length || !rows.length;
}

function drawNotices() {
  const notices = [
    ...(isCutOff ? [CUT_OFF] : []),
    ...latest.problems,
    ...mishaps,
    ...latest.skipped.map(([path, cause]) => `${path} was not read: ${cause}`),
    ...latest.notes,
  ];
  if (isEqual(notices, shownNotices)) return;
  shownNotices = notices;
  const lines = notices.map((notice) => el("p.caution", {}, notice));
  const rest = lines.splice(NOTICES_SHOWN);
  const summary = el("summary.muted", {}, `${rest.length.toLocaleString("en")} more`);
  fill(byId("notices"), lines, rest.length > 0 && el("details", {}, summary, rest));
}

/** A new question's row, or the cell that was open before the page was opened anew. */
function showAwaited() {
  const row = rows.find(({ label }) => label.toLowerCase() === awaitedLabel);
  if (row && headingOf(row)) reveal(headingOf(row));
  if (row && (row.cells.size || !latest.due)) awaitedLabel = null; // its first cell gives its size
  if (!remembered.open || latest.version < 0 || latest.edition !== data.edition) return;
  const [label, id] = remembered.open;
  const cell = allCells().find(({ row, doc }) => row.label === label && doc.id === id);
  remember({ open: null });
  if (cell) visit(cell);
}

// Questions and checklists

byId("asking").onsubmit = async (event) => {
  event.preventDefault();
  const name = typedIn("question");
  if (!name) return byId("question").focus();
  byId("question").value = "";
  [awaitedLabel, mishaps] = [name.toLowerCase(), []];
  if (view !== "grid") goTo("grid");
  if (await command("add", { names: [name] })) return;
  awaitedLabel = null;
  byId("question").value ||= name;
};
byId("question").onkeydown = ({ key, target }) => {
  if (key === "Escape") target.blur();
};
byId("question").value = remembered.question ?? "";
if (remembered.isAsking) byId("question").focus();
remember({ question: null, isAsking: false, mishaps: null });
ACTIONS.ask = () => byId("question").focus();
KEYS.a = "ask";

byId("keep").onclick = () => command("add", { names: [] });
byId("clear").onclick = () => command("remove", { names: rows.map(({ label }) => label) });
byId("cancel").onclick = () => command("cancel");
byId("resume").onclick = () => command("resume");
if (byId("consult")) byId("consult").onclick = () => command("consult");
byId("add-topics").onclick = () => byId("topics-dialog").showModal();
byId("topics-dialog").onsubmit = ({ submitter: { value: name } }) => {
  if (name === "own") command("suggest");
  else command("builtin", { name });
};
for (const button of document.querySelectorAll("[data-close]")) {
  button.onclick = () => button.closest("dialog").close();
}

// A topic's name, answer and rule

const topicForm = byId("topic-dialog").querySelector("form");
const heldIn = (box) => (box.type === "checkbox" ? "checked" : "value");

function addSettingsButtons() {
  for (const heading of byId("grid").querySelectorAll(".topic[data-row]")) {
    const row = rows[heading.dataset.row];
    const name = `Change or remove ${row.label}`;
    const attributes = {
      title: name,
      "aria-label": name,
      tabindex: -1,
      onclick: () => editTopic(row),
    };
    heading.after(el("button.settings.screen-only", attributes, "⋯"));
  }
}

function editTopic({ form }) {
  topicForm.was = form;
  for (const [key, value] of Object.entries(form)) {
    topicForm.elements[key][heldIn(topicForm.elements[key])] = value;
  }
  fill(byId("form-fault"));
  offerRules();
  byId("topic-dialog").showModal();
}

/** Only those that the kind of answer can have. */
function offerRules() {
  const { answer, forbidden } = topicForm.elements;
  const limit = LIMIT_EXAMPLES[answer.value];
  for (const key of RULE_FIELDS) {
    const example = (key === "one_of" && CHOICE_EXAMPLES[answer.value]) || limit;
    topicForm.elements[key].placeholder = example ?? "";
    topicForm.elements[key].parentElement.hidden = !example || forbidden.checked;
  }
}

topicForm.onchange = offerRules;
topicForm.onsubmit = async (event) => {
  event.preventDefault();
  const [{ was }, now] = [topicForm, {}];
  for (const key of Object.keys(was)) {
    const box = topicForm.elements[key];
    now[key] = box.parentElement.hidden ? "" : box[heldIn(box)];
  }
  const isRemoved = event.submitter?.value === "remove";
  const send = () =>
    isRemoved ? post("remove", { names: [was.name] }) : post("edit", { was, now });
  if (await attempt(send, (words) => fill(byId("form-fault"), words))) byId("topic-dialog").close();
};

// Files

async function upload(files) {
  const notes = [];
  for (const [at, file] of files.entries()) {
    uploading = `Adding file ${at + 1} of ${files.length}`;
    drawWorkspace();
    const send = async () => {
      const { name } = await (await request("upload", { name: file.name }, file)).json();
      if (name !== file.name)
        notes.push(`There is another ${file.name}, so the new one is ${name}.`);
    };
    await attempt(send, (words) => notes.push(words));
  }
  mishaps.push(...notes);
  await command("scan");
  uploading = null;
}

/** A dropped folder gives the files that it holds, at any depth. */
async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((done, fail) => entry.file(done, fail))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const entries = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!entries.length) return files;
    for (const inner of entries)
      if (!inner.name.startsWith(".")) files.push(...(await filesOf(inner)));
  }
}

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
  });
}
addEventListener("drop", async ({ dataTransfer }) => {
  const dropped = [...dataTransfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) =>
      item.webkitGetAsEntry()?.isDirectory ? filesOf(item.webkitGetAsEntry()) : item.getAsFile(),
    );
  if (dropped.length) upload((await Promise.all(dropped)).flat());
});
byId("add-files").onclick = () => byId("files").click();
byId("files").onchange = ({ target }) => {
  upload([...target.files]);
  target.value = "";
};

// Downloads, and two documents compared

for (const button of document.querySelectorAll("[data-download]")) {
  const { download } = button.dataset;
  button.onclick = () =>
    attempt(async () => {
      const file = await (await request(download)).blob();
      el("a", { href: URL.createObjectURL(file), download }).click();
    });
}

const pairForm = byId("compare-dialog").querySelector("form");
["old", "new"].forEach((side, number) => {
  const option = (doc) =>
    el("option", { value: doc.id, selected: doc.number === number }, doc.name);
  fill(pairForm.elements[side], documents.map(option));
});
byId("compare-two").onclick = () => byId("compare-dialog").showModal();
pairForm.onsubmit = () => {
  open(addressOf("comparison", Object.fromEntries(new FormData(pairForm))), "_blank", "noopener");
};

byId("grid").addEventListener("drawn", addSettingsButtons);
addEventListener("hashchange", drawWorkspace);
follow();
