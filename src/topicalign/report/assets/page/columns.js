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
  const status = kind.statusOf(cell, baseline);
  return el(
    `article.column.card.${status.style}${cell === baseline ? ".baseline" : ""}`,
    {},
    el(
      "header",
      {},
      el("h3", { title: cell.doc.id }, named(cell.doc.name)),
      verdictLine(cell, status),
      kind.detailsOf(cell),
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
