// The grid. A few documents are columns with room for their words; many are rows of symbols.

const MOST_COLUMNS = 12;
const MOST_QUOTED_COLUMNS = 7;
// A table of thousands of rows is slow to draw, so the rest wait for a click.
const FIRST_DOCUMENTS = 500;
const FIRST_UNMATCHED = 50;

function drawGrid() {
  const shown = wantedRows();
  const draw = documents.length <= MOST_COLUMNS ? documentsAcross : documentsDown;
  fill(byId("grid"), draw(shown));
}

function documentsAcross(shown) {
  const hasQuotes = documents.length <= MOST_QUOTED_COLUMNS;
  const line = (row) => [
    el("th", { scope: "row" }, topicButton(row)),
    documents.map((doc) => gridCell(row.cells.get(doc), (cell) => cellInWords(cell, hasQuotes))),
  ];
  const bandOf = (row) => (row?.unmatched ? data.unmatchedTitle : row?.group);
  const body = shown.map((row, index) => {
    const band = bandOf(row);
    const isNewBand = band && band !== bandOf(shown[index - 1]);
    return [
      isNewBand && el("tr.band", {}, el("th", { colspan: documents.length + 1 }, named(band))),
      el("tr", {}, line(row)),
    ];
  });
  const header = [el("th", {}, "Topic"), documents.map((doc) => documentHeader(doc, "col"))];
  const strips = documents.map((doc) =>
    el("tr", {}, documentHeader(doc, "row"), el("td", {}, documentStrip(doc, true))),
  );
  return [
    shown.length > 0 && table("grid.across", "Topics by documents", header, body, documents.length),
    el("h2", {}, "Order and length"),
    table("strips", "Each document's passages in order", null, strips),
  ];
}

function documentsDown(shown) {
  const topics = shown.filter((row) => !row.unmatched);
  const unmatched = shown.filter((row) => row.unmatched);
  const hasWanted = (doc) => topics.some((row) => isWanted(row.cells.get(doc)));
  const labels = topics.length > MOST_COLUMNS ? "upright" : "level";
  const symbols = (cell) => [symbolOf(cell), cell.doubt && "?"];
  const line = (doc) =>
    el(
      "tr",
      {},
      documentHeader(doc, "row"),
      topics.map((row) => gridCell(row.cells.get(doc), symbols)),
      el("td.order", {}, documentStrip(doc, false)),
    );
  const header = () => [
    el("th", {}, "Document"),
    topics.map((row) => el("th", { scope: "col" }, topicButton(row), coveredShare(row))),
    el("th", {}, "Order and length"),
  ];
  const grid = (docs) =>
    table(`grid.down.${labels}`, "Documents by topics", header(), docs.map(line), topics.length);
  return [
    topics.length > 0 && firstOf(documents.filter(hasWanted), FIRST_DOCUMENTS, grid),
    unmatched.length > 0 && [
      el("h2", {}, data.unmatchedTitle),
      firstOf(unmatched, FIRST_UNMATCHED, unmatchedTable),
    ],
  ];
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
    const quote = () => [el("b", {}, citationOf(cell)), snippet(cell.passages[0])];
    const owner = el("td", { title: cell.doc.id }, named(cell.doc.name));
    return el("tr", {}, el("th", { scope: "row" }, topicButton(row)), owner, gridCell(cell, quote));
  };
  const header = ["Subject", "Document", "Passage"].map((name) => el("th", {}, name));
  return table("grid.unmatched", data.unmatchedTitle, header, unmatched.map(line));
}

function table(classes, label, header, body, columns = 1) {
  const attributes = { "aria-label": label, style: `--columns:${columns}` };
  const head = header && el("thead", {}, el("tr", {}, header));
  const element = el(`table.${classes}`, attributes, head, el("tbody", {}, body));
  return el("div.scroller", {}, withArrowKeys(element));
}

function topicButton(row) {
  const title = [row.group, row.label, row.keywords.join(", ")].filter(Boolean).join("\n");
  return el(
    "button.topic",
    { title, onclick: () => compareTopic(row) },
    swatch(row),
    named(row.label),
  );
}

function coveredShare(row) {
  const covering = [...row.cells.values()].filter((cell) => cell.passages.length).length;
  const title = `Covered in ${covering} of ${counted(documents.length, "document")}`;
  const share = Math.round((100 * covering) / documents.length);
  return el(
    "span.share",
    { title },
    `${covering < documents.length ? Math.min(share, 99) : share}%`,
  );
}

function documentHeader(doc, scope) {
  const facts = [
    doc === template && "template",
    counted(doc.words, "word"),
    doc.unread.length && "partly read",
  ];
  const note = el("span.muted", {}, facts.filter(Boolean).join(" · "));
  return el(
    doc === template ? "th.document.template" : "th.document",
    { scope, title: doc.id },
    named(doc.name),
    note,
  );
}

function documentStrip(doc, labelled) {
  const isLit = (passage) =>
    !query || isFoundIn(passage.label) || isFoundIn(doc.name) || isFoundIn(textOf(passage));
  return strip(doc, { open: openPassage, isLit, labelled });
}

function gridCell(cell, content) {
  if (!cell) return el("td", { title: "Not sought here" });
  const facts = [verdictOf(cell), cell.doubt && "doubtful", citationOf(cell)].filter(Boolean);
  const name = `${cell.row.label} in ${cell.doc.name}: ${facts.join(", ")}`;
  const attributes = { title: name, "aria-label": name, onclick: () => openCell(cell, button) };
  const button = el("button", attributes, content(cell));
  return el(`td.${cellClasses(cell)}${isWanted(cell) ? "" : ".faded"}`, {}, button);
}

function cellInWords(cell, hasQuotes) {
  const { passages, nearest } = cell;
  const quoted = passages.find((passage) => isFoundIn(textOf(passage))) ?? passages[0];
  const place = passages.length > 1 ? counted(passages.length, "passage") : citationOf(cell);
  return [
    el(
      "span.says",
      {},
      el("b", {}, el("span.symbol", {}, symbolOf(cell)), verdictOf(cell)),
      cell.doubt && el("b.doubt", {}, "?"),
      el("span.muted", {}, place),
    ),
    hasQuotes && quoted && snippet(quoted),
    hasQuotes && nearest && snippet(nearest, cell.verdict === "missing" && "Nearest: "),
  ];
}
