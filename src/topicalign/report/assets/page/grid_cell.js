// One cell of the grid, in words or in symbols.

/** `content(cell)` gives what it holds. On screen, `cell.redraw()` brings it up to date. */
function gridCell(cell, content, isForPaper = false) {
  if (!cell) return el("td", { title: "Not sought here" });
  const button = el("button", { onclick: () => openCell(cell, button) });
  const box = el("td", {}, button);
  const isFaded = !isWanted(cell);
  const redraw = () => {
    const status = kind.statusOf(cell);
    const facts = [status.name, ...kind.factsOf(cell), cell.doubt && "doubtful", citationOf(cell)];
    const name = `${cell.row.label} in ${cell.doc.name}: ${facts.filter(Boolean).join(", ")}`;
    Object.assign(fill(button, content(cell)), { title: name, ariaLabel: name });
    box.className = cellClasses(cell, status).replaceAll(".", " ") + (isFaded ? " faded" : "");
  };
  redraw();
  if (!isForPaper) Object.assign(cell, { button, redraw });
  return box;
}

const cellFlags = (cell) => [
  cell.doubt && el("b.doubt", {}, "?"),
  cell.corrected && el("b.pen", {}, "✎"),
];

function cellInSymbols(cell) {
  const { symbol, style } = kind.statusOf(cell);
  const isImplied = cell.value && style === "covered";
  return [
    !isImplied && el("span.symbol", {}, symbol),
    cell.value && el("span.value", {}, named(cell.value)),
    cellFlags(cell),
  ];
}

function saying(cell) {
  const { symbol, name } = kind.statusOf(cell);
  const { passages } = cell;
  const isTiled = kind.strip && passages.length > 1;
  return el(
    "span.says",
    {},
    el("b", {}, el("span.symbol", {}, symbol), name),
    cellFlags(cell),
    el("span.muted", {}, isTiled ? counted(passages.length, "passage") : passages[0]?.citation),
  );
}

function cellInWords(cell) {
  const { passages, nearest } = cell;
  const quoted = passages.find((passage) => isFoundIn(textOf(passage))) ?? passages[0];
  const hasQuotes = documents.length <= MOST_QUOTED_COLUMNS;
  const showsNearest = !quoted && nearest && kind.statusOf(cell).style !== "empty";
  return [
    saying(cell),
    cell.value && el("b.value", {}, named(cell.value)),
    hasQuotes && quoted && snippet(quoted),
    hasQuotes && showsNearest && snippet(nearest, cell.verdict === "missing" && "Nearest: "),
  ];
}
