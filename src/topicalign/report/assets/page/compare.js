// The side-by-side view: which topic, which documents, and against which baseline.

const MOST_UNASKED_COLUMNS = 6;
const comparison = { row: rows[0], baseline: null, chosen: null, guest: null };

/** Opens a topic. `guest` is a document to include whether or not it was chosen. */
function compareTopic(row, guest = null) {
  comparison.guest = guest;
  goTo(`compare/${row.number + 1}`);
}

/** The reader's own choice or, until they make one, the first few documents worth a look. */
function chosenDocuments(row, baseline) {
  const cells = [...row.cells.values()].filter((cell) => cell.doc !== baseline);
  const isTelling = (cell) => (isNarrowed() ? isWanted(cell) : cell.passages.length || !baseline);
  const telling = cells.filter(isTelling).slice(0, MOST_UNASKED_COLUMNS - 1);
  const usual = (documents.length <= MOST_COLUMNS ? cells : telling).map((cell) => cell.doc);
  return new Set([comparison.guest, ...(comparison.chosen ?? usual)].filter(Boolean));
}

function drawComparison() {
  const { row } = comparison;
  if (!row) return fill(byId("compare-view"), el("p.muted", {}, "There is no topic to compare."));
  const covers = (doc) => row.cells.get(doc)?.passages.length > 0;
  const baseline = covers(comparison.baseline) ? comparison.baseline : row.reference;
  const chosen = chosenDocuments(row, baseline);
  const others = [...row.cells.values()].filter(({ doc }) => chosen.has(doc) && doc !== baseline);
  drawTopicChooser(row);
  drawDocumentChoosers(documents.filter(covers), baseline, chosen);
  fill(
    byId("topic-title"),
    el("h2", { tabindex: -1 }, swatch(row), named(row.label)),
    el("p.muted", {}, named([row.group, row.keywords.join(", ")].filter(Boolean).join(" · "))),
  );
  const columns = baseline
    ? comparedColumns(row.cells.get(baseline), others)
    : others.map((c) => column(c, "", []));
  fill(byId("columns"), columns);
}

function drawTopicChooser(row) {
  const wanted = new Set(wantedRows());
  const listed = rows.filter((other) => other === row || wanted.has(other));
  const name = (other) =>
    other.unmatched ? `${other.label} (only in ${other.reference.name})` : other.label;
  const option = (other) =>
    el("option", { value: other.number, selected: other === row }, name(other));
  fill(byId("topic"), listed.map(option));
  for (const [id, step] of [
    ["previous-topic", -1],
    ["next-topic", 1],
  ]) {
    const neighbour = listed.at((listed.indexOf(row) + step) % listed.length);
    byId(id).onclick = () => compareTopic(neighbour, comparison.guest);
  }
}

function drawDocumentChoosers(covering, baseline, chosen) {
  const option = (doc) => el("option", { value: doc.number, selected: doc === baseline }, doc.name);
  fill(byId("baseline"), covering.map(option)).parentElement.hidden = !baseline;
  pickBoxes.forEach((box, number) => {
    box.disabled = documents[number] === baseline;
    box.checked = box.disabled || chosen.has(documents[number]);
  });
  const count = pickBoxes.filter((box) => box.checked).length;
  fill(byId("picker").firstElementChild, `${count} of ${counted(documents.length, "document")}`);
}

function choose(chosen) {
  Object.assign(comparison, { chosen, guest: null });
  drawComparison();
}

const pickBoxes = documents.map(() => el("input", { type: "checkbox" }));
fill(
  byId("picks"),
  documents.map((doc) => el("label", {}, pickBoxes[doc.number], named(doc.name))),
);
byId("picks").onchange = () => choose(documents.filter((doc) => pickBoxes[doc.number].checked));
byId("pick-all").onclick = () => choose(documents);
byId("pick-none").onclick = () => choose([]);
byId("topic").onchange = ({ target }) => compareTopic(rows[target.value], comparison.guest);
byId("baseline").onchange = ({ target }) => {
  comparison.baseline = documents[target.value];
  drawComparison();
};

const picker = byId("picker");
picker.onkeydown = ({ key }) => {
  if (key !== "Escape") return;
  picker.open = false;
  picker.firstElementChild.focus();
};
document.addEventListener("click", ({ target }) => {
  if (!picker.contains(target)) picker.open = false;
});
