// The grid. A few documents are columns with room for their words; many are rows of symbols.

const MOST_COLUMNS = 12;
const MOST_QUOTED_COLUMNS = 7;
// A table of thousands of rows is slow to draw, so the rest wait for a click.
const FIRST_DOCUMENTS = 500;
const FIRST_UNMATCHED = 50;
// In rem: a column's width by what it holds, and the room for columns on a landscape sheet.
const COLUMN_WIDTHS = { upright: 2.1, tall: 2.8, level: 5.4, value: 6.6 };
const STRIP_WIDTH = 10;
const SHEET_WIDTH = 59;
const LETTER_WIDTH = 0.48; // of a wide font, in a level label
const SHEET_DOCUMENTS = 6;
const TWO_LINES = 26; // characters of an upright label

const areDocumentsAcross = documents.length <= MOST_COLUMNS;

function drawGrid() {
  const shown = drawnRows();
  const grid = areDocumentsAcross ? acrossTable(shown, documents) : documentsDown(shown, false);
  fill(byId("grid"), grid, strips()).dispatchEvent(new Event("drawn"));
  drawUnfoldAll();
}

// Paper does not scroll, so it gets tables of its own: every row, and columns a sheet at a time.
addEventListener("beforeprint", () => {
  const shown = drawnRows();
  if (!areDocumentsAcross) return fill(byId("sheets"), documentsDown(shown, true));
  const sheets = sheetsOf(documents, () => 1, SHEET_DOCUMENTS);
  fill(
    byId("sheets"),
    sheets.map((docs) => acrossTable(shown, docs, true)),
    strips(),
  );
});
addEventListener("afterprint", () => fill(byId("sheets")));

function acrossTable(shown, docs, isForPaper = false) {
  let lastBand = null;
  const body = shown.map((row) => {
    const band = isAddition(row) ? null : row.unmatched ? data.unmatchedTitle : row.group;
    const isNewBand = band && band !== lastBand;
    lastBand = band ?? lastBand;
    return [
      isNewBand && el("tr.band", {}, el("th", { colspan: docs.length + 1 }, named(band))),
      el(
        row.unmatched ? "tr.own" : row.isSubtopic ? "tr.subtopic" : "tr",
        {},
        el("th", { scope: "row" }, topicButton(row), foldButton(row, isForPaper)),
        docs.map((doc) => gridCell(row.cells.get(doc), cellInWords, isForPaper)),
      ),
    ];
  });
  const names = docs.map((doc) => documentHeader(doc, "col"));
  const header = el("tr", {}, el("th", {}, "Topic"), names);
  const style = `--columns:${docs.length}`;
  return shown.length > 0 && table("grid.across", "Topics by documents", header, body, style);
}

function strips() {
  if (!hasExtents || !areDocumentsAcross) return null;
  const line = (doc) => el("tr", {}, documentHeader(doc, "row"), el("td", {}, stripOf(doc, true)));
  return [
    el("h2", {}, "Order and length"),
    table("strips", "Each document's passages in order", null, documents.map(line)),
  ];
}

function stripOf(doc, labelled) {
  const isLit = (passage) =>
    (passage.cell && isSought(passage.cell.row)) || [doc.name, textOf(passage)].some(isFoundIn);
  const open = (passage, opener) =>
    passage.cell?.passages.includes(passage)
      ? openCell(passage.cell, opener, passage)
      : openReader({ doc, targets: [passage], heading: passage.label }, opener);
  return strip(doc, { open, isLit, labelled });
}

function documentsDown(shown, isForPaper) {
  const topics = shown.filter((row) => !row.unmatched);
  const unmatched = shown.filter((row) => row.unmatched);
  const wanted = documents.filter(
    (doc) => !isNarrowed() || rows.some((row) => !row.unmatched && isWanted(row.cells.get(doc))),
  );
  const columns = topics.map((row) => columnOf(row, topics.length));
  const grids = isForPaper
    ? sheetsOf(columns, ({ width }) => width, SHEET_WIDTH).map((sheet) =>
        downTable(sheet, wanted, true),
      )
    : firstOf(wanted, FIRST_DOCUMENTS, (docs) => downTable(columns, docs, false));
  return [
    topics.length > 0 && grids,
    unmatched.length > 0 && [
      el("h2", {}, data.unmatchedTitle),
      firstOf(unmatched, isForPaper ? Infinity : FIRST_UNMATCHED, unmatchedTable),
    ],
  ];
}

/** A column is never narrower than a word of its label. */
function columnOf(row, columns) {
  if (!row.answer && columns > MOST_COLUMNS) {
    const shape = row.label.length > TWO_LINES ? "tall" : "upright";
    return { row, shape, width: COLUMN_WIDTHS[shape] };
  }
  const shape = row.answer ? "value" : "level";
  const letters = Math.min(TWO_LINES, Math.max(...row.label.split(/\s/).map((w) => w.length)));
  return { row, shape, width: Math.max(COLUMN_WIDTHS[shape], LETTER_WIDTH * letters) };
}

/** Runs of columns, about equally wide, that each fit a sheet with this much `room`. */
function sheetsOf(columns, widthOf, room) {
  const total = columns.reduce((sum, column) => sum + widthOf(column), 0);
  const share = total / Math.ceil(total / room);
  const sheets = [];
  let used = 0;
  for (const column of columns) {
    (sheets[Math.floor((used + widthOf(column) / 2) / share)] ??= []).push(column);
    used += widthOf(column);
  }
  return sheets;
}

function downTable(columns, docs, isForPaper) {
  const total = columns.reduce((sum, { width }) => sum + width, 0);
  const hasStrips = hasExtents && !(isForPaper && total + STRIP_WIDTH > SHEET_WIDTH);
  const line = (doc) =>
    el(
      "tr",
      {},
      documentHeader(doc, "row"),
      columns.map(({ row }) => gridCell(row.cells.get(doc), cellInSymbols, isForPaper)),
      hasStrips ? el("td.order", {}, stripOf(doc, false)) : el("td.spare"),
    );
  const heading = ({ row, shape }) =>
    el(
      `th.${shape}${row.isSubtopic ? ".subtopic" : ""}`,
      { scope: "col" },
      topicButton(row, isForPaper),
      coveredShare(row),
      foldButton(row, isForPaper),
    );
  const header = [
    groupBands(columns.map(({ row }) => row.group)),
    el(
      "tr",
      {},
      el("th", {}, "Document"),
      columns.map(heading),
      hasStrips ? el("th", {}, "Order and length") : el("td.spare"),
    ),
  ];
  const style = `--width:${total + (hasStrips ? STRIP_WIDTH : 0)}rem`;
  const holder = table("grid.down", "Documents by topics", header, docs.map(line), style);
  const widths = columns.map(({ width }) => el("col", { style: `width:${width}rem` }));
  holder.firstChild.prepend(el("colgroup", {}, el("col.names"), widths, el("col")));
  return holder;
}

/** A row of the header with each group's name over its run of columns. */
function groupBands(groups) {
  if (!groups.some(Boolean)) return null;
  const starts = [...groups.keys()].filter((at) => !at || groups[at] !== groups[at - 1]);
  const bands = starts.map((start, at) => {
    const colspan = (starts[at + 1] ?? groups.length) - start;
    return el("th", { colspan, title: groups[start] }, named(groups[start]));
  });
  return el("tr.groups", {}, el("th"), bands, el("td.spare"));
}

function firstOf(items, limit, draw) {
  const showAll = () =>
    fill(holder, draw(items)).querySelectorAll("tbody tr")[limit].querySelector("button").focus();
  const more = el(
    "button.control.more",
    { onclick: showAll },
    `Show all ${items.length.toLocaleString("en")}`,
  );
  const holder = el("div", {}, draw(items.slice(0, limit)), items.length > limit && more);
  return holder;
}

function unmatchedTable(unmatched) {
  const line = (row) => {
    const cell = row.cells.get(row.reference);
    const owner = el("td", { title: cell.doc.id }, named(cell.doc.brief));
    const quote = () => [
      template ? saying(cell) : el("b", {}, citationOf(cell)),
      snippet(cell.passages[0]),
    ];
    return el("tr", {}, el("th", { scope: "row" }, topicButton(row)), owner, gridCell(cell, quote));
  };
  const names = ["Subject", "Document", "Passage"].map((name) => el("th", {}, name));
  return table("grid.unmatched", data.unmatchedTitle, el("tr", {}, names), unmatched.map(line));
}

function table(classes, label, header, body, style) {
  const head = header && el("thead", {}, header);
  const attributes = { "aria-label": label, style };
  const element = el(`table.${classes}`, attributes, head, el("tbody", {}, body));
  return el("div.scroller", {}, withArrowKeys(element));
}

/** Chromium leaves a button blank where it repeats a header on paper. */
function topicButton(row, isForPaper = false) {
  const facts = [row.group, row.label, row.description, row.rule, row.keywords.join(", ")];
  return el(
    isForPaper ? "div.topic" : "button.topic",
    {
      title: facts.filter(Boolean).join("\n"),
      "data-row": row.number,
      onclick: () => compareTopic(row),
    },
    hasExtents && !row.isSubtopic && swatch(row),
    named(row.label),
    row.rule && el("span.rule", {}, named(row.rule)),
  );
}

/** The disclosure control of a row that has subtopics. Paper says only how many are left out. */
function foldButton(row, isForPaper) {
  const count = subtopicsOf(row).filter((own) => !isNarrowed() || cellsOf(own).some(isWanted)).length;
  if (!count || (isForPaper && isUnfolded(row))) return null;
  const words = counted(count, "subtopic");
  const onclick = () => {
    setUnfolded(row, !isUnfolded(row));
    refold();
    byId("grid").querySelector(`.fold[data-row="${row.number}"]`).focus();
  };
  return el(
    isForPaper ? "div.fold" : "button.fold",
    {
      title: words,
      "aria-label": `${words} of ${row.label}`,
      "aria-expanded": String(isUnfolded(row)),
      "data-row": row.number,
      onclick,
    },
    areDocumentsAcross ? words : count,
  );
}

/** Draw the grid after a fold has changed. The open cell stays marked. */
function refold() {
  drawGrid();
  if (reading?.opener && !reading.opener.isConnected && reading.cell?.button) {
    reading.opener = reading.cell.button;
    reading.opener.setAttribute("aria-current", "true");
  }
}

function drawUnfoldAll() {
  const parents = rows.filter((row) => subtopicsOf(row).length);
  const areOpen = parents.every(isUnfolded);
  const onclick = () => {
    for (const row of parents) setUnfolded(row, !areOpen);
    refold();
  };
  const button = fill(byId("unfold"), areOpen ? "Fold subtopics" : "Unfold subtopics");
  Object.assign(button, { hidden: !parents.length, onclick });
}

function coveredShare(row) {
  const covering = cellsOf(row).filter((cell) => cell.passages.length).length;
  const title = `Covered in ${covering} of ${counted(row.cells.size, "document")}`;
  const share = Math.round((100 * covering) / (row.cells.size || 1));
  return el(
    "span.share",
    { title, "data-row": row.number },
    `${covering < row.cells.size ? Math.min(share, 99) : share}%`,
  );
}

function documentHeader(doc, scope) {
  const flags = [doc === template && "template", ...(doc.flags ?? [])].filter(Boolean);
  return el(
    "th.document",
    { scope, title: doc.id },
    named(doc.brief.split(/(?<=[_./])/).map((part) => [part, el("wbr")])),
    el("span.muted.size", {}, counted(doc.words, "word")),
    flags.length > 0 && el("span.flags", { title: doc.warning }, flags.join(" · ")),
  );
}
