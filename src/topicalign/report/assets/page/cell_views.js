// One cell, as it is drawn: in the grid, in words or in symbols, and opened in the reader.

const citationOf = (cell) =>
  [...new Set(cell.evidence.map((p) => p.citation).filter(Boolean))].join("; ");
const isExtent = (passage) => passage.label != null;
const cellClasses = (cell, status) => `${status.style}${cell.doubt ? ".doubtful" : ""}`;
const marksOn = (cell) => MARKS.filter((mark) => mark.has(cell));
const cellFlags = (cell) => marksOn(cell).map(({ style, symbol }) => el(`b.${style}`, {}, symbol));
const valueOf = ({ value }, tag) =>
  value && el(`${tag}.value${/\s/.test(value) ? "" : ".unbroken"}`, {}, named(value));

/** "Covered" would read as "yes" beside the answer to a question. */
const verdictName = (cell, status) =>
  cell.row.answer === "yes/no" && cell.verdict === "covered"
    ? "Answered"
    : (status.name ?? STATUSES[cell.verdict].name);

/** `content(cell)` gives what it holds. On screen, `cell.redraw()` brings it up to date. */
function gridCell(cell, content, isForPaper = false) {
  if (!cell) return el("td.unasked", { title: hasExtents ? "Not sought here" : "Still to come" });
  const button = el("button", { onclick: () => openCell(cell, button) });
  const box = el("td", {}, button);
  const isFaded = !isWanted(cell);
  const redraw = () => {
    const status = statusOf(cell);
    const remarks = [status.legend, ...marksOn(cell).map(({ name }) => name)];
    const facts = [
      verdictName(cell, status),
      cell.value,
      ...remarks.map((words) => words?.toLowerCase()),
      citationOf(cell),
    ];
    const name = `${cell.row.label} in ${cell.doc.name}: ${facts.filter(Boolean).join(", ")}`;
    Object.assign(fill(button, content(cell)), { title: name, ariaLabel: name });
    box.className = cellClasses(cell, status).replaceAll(".", " ") + (isFaded ? " faded" : "");
  };
  redraw();
  if (!isForPaper) Object.assign(cell, { button, redraw });
  return box;
}

function cellInSymbols(cell) {
  const { symbol, style } = statusOf(cell);
  const isImplied = cell.value && style === "covered";
  return [!isImplied && el("span.symbol", {}, symbol), valueOf(cell, "span"), cellFlags(cell)];
}

function saying(cell) {
  const [status, { evidence }] = [statusOf(cell), cell];
  const isImplied = cell.value && documents.length > MOST_QUOTED_COLUMNS;
  const isScattered = evidence.length > 1 && isExtent(evidence[0]);
  return el(
    "span.says",
    {},
    el("b", {}, el("span.symbol", {}, status.symbol), !isImplied && verdictName(cell, status)),
    cellFlags(cell),
    el("span.muted", {}, isScattered ? counted(evidence.length, "passage") : evidence[0]?.citation),
  );
}

function cellInWords(cell) {
  const { evidence, passages, nearest } = cell;
  const quoted = [...evidence, ...passages].find((p) => isFoundIn(textOf(p))) ?? evidence[0];
  const hasQuotes = documents.length <= MOST_QUOTED_COLUMNS;
  const showsNearest = !quoted && nearest && statusOf(cell).style !== "empty";
  return [
    saying(cell),
    valueOf(cell, "b"),
    hasQuotes && quoted && snippet(quoted),
    hasQuotes && showsNearest && snippet(nearest, cell.verdict === "missing" && "Nearest: "),
  ];
}

/** The verdict in full, with its value, its confidence and any cause for doubt. */
function verdictLine(cell, status = statusOf(cell)) {
  return el(
    "p.verdict",
    {},
    el(`b.key.${cellClasses(cell, status)}`, { "aria-hidden": true }, status.symbol),
    el("b", {}, verdictName(cell, status), cell.value && [": ", valueOf(cell, "span")]),
    cell.confidence != null && el("span.muted", {}, `${cell.confidence}% confidence`),
    cell.doubt && el("b.doubt", {}, `Doubtful: ${cell.doubt}`),
  );
}

function ruleLine({ row, meets, reason, doubt }) {
  if (reason && doubt && (meets || !row.rule)) return el("p.doubt", {}, "Why: ", named(reason));
  if (!row.rule || (meets == null && !reason)) return null;
  if (meets) return el("p.muted", {}, "Meets the rule: ", named(row.rule));
  const [selector, words] =
    meets === false ? ["p.broken", "Breaks the rule: "] : ["p.doubt", "Undecided: "];
  return el(selector, {}, el("b", {}, words), named(reason ?? row.rule));
}

/** What the cell was before an edit, or before the corrections of other documents moved it. */
function formerly({ verdict, value, evidence: [first] }) {
  const opening = first && textOf(first).replace(/^([^]{40,70})\s[^]+/, "$1…");
  const place = first && [
    first.citation && ` at ${first.citation}`,
    ", ",
    el("q", {}, named(opening)),
  ];
  return [`Was ${verdict}`, value && [" (", named(value), ")"], place];
}

function cellDetails(cell) {
  const { corrected, reviewer, note, moved, was } = cell;
  const pen = [
    corrected ? `✎ ${cell.isConfirmed ? "Confirmed" : "Corrected"}` : "¶ Note",
    reviewer && [" by ", named(reviewer)],
    note && [": ", el("q", {}, named(note))],
  ];
  const cause = moved && "↻ Moved by corrections of other documents. ";
  return [
    ruleLine(cell),
    (corrected || note) && el("p.pen", {}, pen),
    cell.modelSays && el("p.muted", {}, "@ ", named(cell.modelSays)),
    cell.modelFailed && el("p.doubt", {}, "# ", named(cell.modelFailed)),
    (moved || was) && el("p.muted", {}, cause, was && formerly(was)),
  ];
}

function absenceNote(cell) {
  if (cell.verdict === "empty") return "This document has no text.";
  if (!cell.nearest) return cell.corrected ? "A reviewer found none." : "No passage was found.";
  if (cell.corrected) return "A reviewer found none. This is the nearest passage.";
  return cell.verdict === "mentioned"
    ? "It has no passage of its own, but is spoken of here."
    : "Nothing was found. This is the nearest passage.";
}

function passageStepper() {
  const { targets, at } = reading;
  const step = (id, name, by) => {
    const onclick = () => showTarget((at + by + targets.length) % targets.length, id);
    return el("button.control", { id, onclick, "aria-label": `${name} passage` }, name);
  };
  const buttons = [step("previous-passage", "Previous", -1), step("next-passage", "Next", 1)];
  return el("p.actions.screen-only", {}, `Passage ${at + 1} of ${targets.length}`, buttons);
}

function evidenceMarks({ evidence, nearest, valueSpan }) {
  if (!evidence.length) return marksOf(nearest ? [nearest] : [], "mark.nearest");
  const shown = reading.sought ?? reading.targets[reading.at];
  return [
    ...marksOf(valueSpan ? [valueSpan] : [], "b.figure"),
    ...evidence
      .filter((passage) => !isExtent(passage))
      .flatMap((p) => marksOf([p], p === shown ? "mark.evidence.shown" : "mark.evidence")),
  ];
}

/** It opens at `passage`, or at the evidence within that. */
function openCell(cell, opener, passage = cell.evidence.find((p) => isFoundIn(textOf(p)))) {
  const onclick = () => compareTopic(cell.row, cell.doc);
  const details = () => [
    el(
      "div.between",
      {},
      verdictLine(cell),
      el("button.control.screen-only", { onclick }, "Side by side"),
    ),
    cellDetails(cell),
    !cell.evidence.length && el("p", {}, absenceNote(cell)),
    reading.targets.length > 1 && passageStepper(),
  ];
  const targets = cell.evidence.length ? [...cell.evidence] : [cell.nearest].filter(Boolean);
  let at = passage ? targets.findIndex((target) => overlaps(target, passage)) : 0;
  if (at < 0) at = targets.push(passage) - 1;
  const marks = () => evidenceMarks(cell);
  openReader({ cell, doc: cell.doc, targets, at, heading: cell.row.label, details, marks }, opener);
}
