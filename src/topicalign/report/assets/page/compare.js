// The side-by-side view: which topic, which documents, and against which baseline.

const MOST_UNASKED_COLUMNS = 12;
const comparison = { row: rows[0], baseline: null, chosen: null, guest: null, hasAll: false };

/** Opens a topic. `guest` is a document to include whether or not it was chosen. */
function compareTopic(row, guest = null) {
  Object.assign(comparison, { guest, hasAll: false });
  goTo(`compare/${row.number + 1}`);
}

/**
 * The cells to show, as lists that each make a column: the baseline's first, then what differs
 * from it, then what is absent. Until the reader chooses, identical passages share a column.
 */
function columnGroups(row, baseline) {
  const { chosen, guest } = comparison;
  const isShown = (cell) =>
    chosen ? chosen.includes(cell.doc) : areDocumentsAcross || isWanted(cell);
  const others = cellsOf(row).filter((cell) => cell !== baseline);
  const cells = [
    baseline,
    others.find((cell) => cell.doc === guest),
    ...others.filter((cell) => cell.doc !== guest && isShown(cell)),
  ];
  const groups = new Map();
  for (const cell of cells.filter(Boolean)) {
    const standsAlone = chosen || cell.wording == null;
    const isGuestTwin = cell.doc === guest && cell !== baseline && groups.has(cell.wording);
    const key = standsAlone || isGuestTwin ? cell : cell.wording;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(cell);
  }
  const rank = ([cell]) => {
    if (cell === baseline) return 0;
    if (cell.doc === guest && !areDocumentsAcross) return 1;
    if (!cell.passages.length) return 3;
    return isSameWording(cell, baseline) ? 4 : 2;
  };
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}

function drawComparison() {
  const { row, chosen, hasAll } = comparison;
  if (!row) return fill(byId("compare-view"), el("p.muted", {}, "There is no topic to compare."));
  const covering = cellsOf(row).filter((cell) => cell.passages.length);
  const cellOf = (doc) => covering.find((cell) => cell.doc === doc);
  const baseline = cellOf(comparison.baseline) ?? cellOf(row.reference) ?? covering[0];
  const groups = columnGroups(row, baseline);
  const shown = chosen || hasAll ? groups : groups.slice(0, MOST_UNASKED_COLUMNS);
  drawTopicChooser(row);
  drawDocumentChoosers(covering, baseline, new Set(shown.map(([cell]) => cell.doc)));
  const about = [row.group, row.rule, row.description, row.keywords.join(", ")];
  fill(
    byId("topic-title"),
    el("h2", { tabindex: -1 }, kind.strip && swatch(row), named(row.label)),
    el("p.muted", {}, named(about.filter(Boolean).join(" · "))),
  );
  fill(byId("columns"), baseline ? comparedColumns(shown) : shown.map(([cell]) => column(cell)));
  fill(byId("folded"), leftOut(groups.slice(shown.length).flat()));
}

/** Says what the columns leave out, so that nothing is hidden in silence. */
function leftOut(cells) {
  if (!cells.length) return null;
  const lists = [
    ["Other wording in", cells.filter((cell) => cell.passages.length)],
    ["No passage in", cells.filter((cell) => !cell.passages.length)],
  ];
  const showAll = () => {
    comparison.hasAll = true;
    drawComparison();
    byId("columns").children[MOST_UNASKED_COLUMNS].querySelector("button")?.focus();
  };
  return [
    lists.map(
      ([words, own]) =>
        own.length > 0 && foldedList(`${words} ${counted(own.length, "more document")}`, own),
    ),
    el("button.control.screen-only", { onclick: showAll }, "Show them too"),
  ];
}

function drawTopicChooser(row) {
  const wanted = new Set(wantedRows());
  const listed = kind.rows.filter((other) => other === row || wanted.has(other));
  const name = (other) =>
    other.unmatched ? `${other.label} (only in ${other.reference.brief})` : other.label;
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
  const option = (cell) =>
    el("option", { value: cell.doc.number, selected: cell === baseline }, cell.doc.brief);
  fill(byId("baseline"), covering.map(option)).parentElement.hidden = !baseline;
  pickBoxes.forEach((box, number) => {
    box.disabled = documents[number] === baseline?.doc;
    box.checked = box.disabled || chosen.has(documents[number]);
  });
  const count = pickBoxes.filter((box) => box.checked).length;
  fill(
    byId("picker").firstElementChild,
    `Columns: ${count} of ${documents.length.toLocaleString("en")}`,
  );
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
