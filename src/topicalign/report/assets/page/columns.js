// One topic's passages in columns, each marked for how it differs from the baseline's.

function comparedColumns(baseline, others) {
  const baselineFigures = figuresOf(baseline);
  const compared = others.map((cell) => compareWith(baseline, cell));
  const baselineMarks = [
    ...compared.flatMap(({ couples }) => couples.flatMap((couple) => termMarks(couple, "left"))),
    ...figureMarks(
      baselineFigures,
      compared.filter((c) => c.figures).map((c) => c.figures),
    ),
  ];
  return [
    column(baseline, baselineRole(baseline), baselineMarks),
    compared.map(({ cell, note, diff, couples, figures }) => {
      const terms = couples.flatMap((couple) => termMarks(couple, "right"));
      const marks = [...terms, ...figureMarks(figures ?? [], [baselineFigures]), ...(diff ?? [])];
      return column(cell, note, marks, couples.length > 0 && coupleList(couples));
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
  const isCoupled = !diff && baseline.doc === cell.row.reference;
  const ranges = (doc, spans) => spans.map(([start, end]) => ({ doc, start, end }));
  const couples = (isCoupled ? cell.couples : []).map(([left, right], number) => ({
    id: `${cell.doc.number}-${number}`,
    left: ranges(baseline.doc, left),
    right: ranges(cell.doc, right),
  }));
  const unlike = isCoupled
    ? "Worded differently"
    : ["Worded differently. For coupled terms, compare against ", named(cell.row.reference.name)];
  const note = diff ? (diff.length ? "Close wording" : "Identical") : unlike;
  return { cell, note, diff, couples, figures: figuresOf(cell) };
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

function column(cell, note, marks, footer) {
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
  return el(
    `article.column.card.${cell.verdict}`,
    {},
    el(
      "header",
      {},
      el("h3", { title: cell.doc.id }, named(cell.doc.name)),
      verdictLine(cell),
      note && el("p.muted", {}, note),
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
