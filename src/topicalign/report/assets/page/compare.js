// The side-by-side view: which topic, which documents, and against which baseline.

const MOST_UNASKED_COLUMNS = 12;
const comparison = { number: 0, baseline: null, chosen: null, guest: null, hasAll: false };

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
  const { chosen, hasAll } = comparison;
  const row = rows[comparison.number];
  for (const part of byId("compare-view").children) part.hidden = !row && part.id !== "topic-title";
  if (!row) return fill(byId("topic-title"), el("p.muted", {}, "There is no topic to compare."));
  const covering = cellsOf(row).filter((cell) => cell.passages.length);
  const cellOf = (doc) => covering.find((cell) => cell.doc === doc);
  const baseline = cellOf(comparison.baseline) ?? cellOf(row.reference) ?? covering[0];
  const groups = columnGroups(row, baseline);
  const shown = chosen || hasAll ? groups : groups.slice(0, MOST_UNASKED_COLUMNS);
  drawTopicChooser(row);
  drawDocumentChoosers(covering, baseline, new Set(shown.map(([cell]) => cell.doc)));
  const about = [row.group, parentOf(row)?.label, row.rule, row.description, row.keywords.join(", ")];
  fill(
    byId("topic-title"),
    el("h2", { tabindex: -1 }, hasExtents && swatch(row), named(row.label)),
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
  const listed = rowsInOrder().filter((other) => other === row || wanted.has(other));
  const name = (other) =>
    other.unmatched
      ? `${other.label} (only in ${other.reference.brief})`
      : `${other.isSubtopic ? "↳ " : ""}${other.label}`;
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

// One topic's passages in columns, each marked for how it differs from the baseline's.

/** `groups` are lists of cells with the same wording. The first is the baseline's. */
function comparedColumns([[baseline, ...twins], ...groups]) {
  const compared = groups.map(([cell, ...twins]) => ({ ...compareWith(baseline, cell), twins }));
  const worded = compared.map(({ cell }) => cell).filter((cell) => cell.passages.length);
  const baselineMarks = [
    ...compared.flatMap(({ couples }) => couples.flatMap((couple) => termMarks(couple, "left"))),
    ...figureMarks(baseline, worded),
  ];
  return [
    column(baseline, { baseline, twins, note: baselineRole(baseline), marks: baselineMarks }),
    compared.map(({ cell, twins, note, diff, couples }) => {
      const terms = couples.flatMap((couple) => termMarks(couple, "right"));
      const marks = [...terms, ...(diff ?? []), ...figureMarks(cell, [baseline])];
      const footer = couples.length > 0 && coupleList(couples);
      return column(cell, { baseline, twins, note, marks, footer });
    }),
  ];
}

function baselineRole({ doc, row }) {
  if (doc === template) return "Template";
  return doc === row.reference && !row.unmatched
    ? "Baseline: the most typical passage"
    : "Baseline";
}

function compareWith(baseline, cell) {
  if (!baseline.passages.length || !cell.passages.length) return { cell, couples: [] };
  const diff = diffMarks(baseline, cell);
  // Terms were coupled beforehand, with the row's reference only.
  const { reference } = cell.row;
  const isCoupled = !diff && baseline.doc === reference && baseline.wording != null;
  const ranges = (doc, spans) => spans.map(([start, end]) => ({ doc, start, end }));
  const couples = (isCoupled ? cell.couples : []).map(([left, right], number) => ({
    id: `${cell.doc.number}-${number}`,
    left: ranges(baseline.doc, left),
    right: ranges(cell.doc, right),
  }));
  if (diff)
    return {
      cell,
      diff,
      couples,
      note: !template && (diff.length ? "Close wording" : "Identical"),
    };
  const hasCouples = !isCoupled && cell.couples.length > 0 && baseline.doc !== reference;
  const advice = hasCouples && [". For coupled terms, compare against ", named(reference.brief)];
  return { cell, couples, note: ["Worded differently", advice] };
}

const termMarks = (couple, side) =>
  marksOf(couple[side], side === "left" ? "span" : "span.term", { "data-couple": couple.id });

function coupleList(couples) {
  const terms = (uses) =>
    named([...new Set(uses.map((use) => textOf(use).toLowerCase()))].join(", "));
  const entry = ({ id, left, right }) =>
    el(
      "li",
      { "data-couple": id, tabindex: 0 },
      el("span.muted", {}, terms(left), " → "),
      terms(right),
    );
  return el(
    "ul.couples",
    { "aria-label": "The baseline's terms, and this document's" },
    couples.map(entry),
  );
}

/** Documents that need no column of their own. Each name opens its cell. */
function foldedList(summary, cells) {
  const entry = (cell) => {
    const link = el(
      "button",
      { title: cell.doc.id, onclick: () => openCell(cell, link) },
      named(cell.doc.brief),
    );
    return el("li", {}, link);
  };
  return el("details.folded", {}, el("summary", {}, summary), el("ul", {}, cells.map(entry)));
}

function column(cell, { baseline, twins = [], note, marks = [], footer } = {}) {
  const quote = (passage, passageMarks) => {
    const onclick = () => openCell(cell, link, passage);
    const link = el(
      "button.place",
      { onclick },
      passage.citation,
      el("span.screen-only", {}, "In context"),
    );
    return el("div.quote", {}, prose(passage, passageMarks), link);
  };
  const absence = () => [
    el("p.muted", {}, absenceNote(cell)),
    cell.nearest && quote(cell.nearest, []),
  ];
  const status = statusOf(cell, baseline);
  return el(
    `article.column.card.${status.style}${cell === baseline ? ".baseline" : ""}`,
    {},
    el(
      "header",
      {},
      el("h3", { title: cell.doc.id }, named(cell.doc.name)),
      verdictLine(cell, status),
      cellDetails(cell),
      note && el("p.muted", {}, note),
      twins.length > 0 &&
        foldedList(`Identical in ${twins.length.toLocaleString("en")} more`, twins),
    ),
    el(
      "div",
      {},
      cell.passages.length ? cell.passages.map((p) => quote(p, marks)) : absence(),
      footer,
    ),
  );
}

/** Pointing at a term, or at its entry in a list, lights its whole couple in both columns. */
function lightCouples({ target }) {
  const ids = new Set();
  for (let node = target; node; node = node.parentElement) ids.add(node.dataset.couple);
  for (const use of byId("columns").querySelectorAll("[data-couple]")) {
    use.classList.toggle("lit", ids.has(use.dataset.couple));
  }
}

for (const type of ["pointerover", "pointerleave", "focusin"]) {
  byId("columns").addEventListener(type, lightCouples);
}
