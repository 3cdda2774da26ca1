// The views of a grid's page. The address names the view, so the browser's Back button works.

const VIEWS = ["grid", "compare", "about"];
const main = document.querySelector("main");
const scrolledTo = {};
let view = null;
let gridFocus = null;

function goTo(address) {
  if (location.hash === `#${address}`) return showView();
  if (!remembered.isCovered) return location.assign(`#${address}`);
  // The new view takes the place in the history of the reader that covers the page.
  remember({ isCovered: false });
  location.replace(`#${address}`);
}

function showView() {
  const [name, topic] = location.hash.slice(1).split("/");
  const previous = view;
  view = VIEWS.includes(name) ? name : "grid";
  closeReader();
  if (previous === "grid") gridFocus = document.activeElement;
  scrolledTo[previous] = main.scrollTop;
  for (const other of VIEWS) {
    byId(`${other}-view`).hidden = other !== view;
    document.querySelector(`nav a[href="#${other}"]`).ariaCurrent = other === view ? "page" : null;
  }
  if (view === "compare") {
    if (rows[topic - 1]) comparison.number = topic - 1;
    drawComparison();
    if (previous === "grid") byId("topic-title")?.firstElementChild.focus({ preventScroll: true });
  }
  if (view === "grid") gridFocus?.focus({ preventScroll: true });
  main.scrollTop = view === "grid" ? (scrolledTo.grid ?? 0) : 0;
}

/** Draw it all anew: after a search, a filter, or a row that `putRow` has changed. */
function redraw() {
  foldedWhileNarrowed.clear();
  drawGrid();
  drawSummaries();
}

/** All that follows from the cells, but the grid itself. */
function drawSummaries() {
  if (view === "compare") drawComparison();
  const cells = allCells();
  const onTopics = rows.filter((row) => !row.unmatched).flatMap(cellsOf);
  const tally = Object.entries(data.tallyWords).map(([key, words]) => {
    const count = onTopics.filter(TALLIED[key]).length;
    return count && `${count.toLocaleString("en")} ${words}`;
  });
  fill(byId("tally"), [...tally, data.unmatchedTally].filter(Boolean).join(" · "));
  for (const { value, parentElement } of byId("filter").elements) {
    const isUsual = ["all", "missing", "doubtful", filter].includes(value);
    parentElement.hidden = !isUsual && !cells.some(FILTERS[value]);
  }
  const statuses = new Set(cells.map((cell) => statusOf(cell)));
  const keys = [
    ...Object.values(STATUSES).filter((status) => statuses.has(status) && !status.isObvious),
    ...MARKS.filter((mark) => cells.some(mark.has)),
  ];
  const key = ({ style, symbol, name, legend }) =>
    el("span", {}, el(`b.key.${style}`, {}, symbol), " ", legend ?? name);
  fill(byId("keys"), keys.map(key));
  drawStatus();
}

function drawStatus() {
  if (!isNarrowed()) return fill(byId("status"));
  const cells = allCells().filter(isWanted);
  const [inRows, inDocuments] = ["row", "doc"].map(
    (key) => new Set(cells.map((cell) => cell[key])).size,
  );
  const found = cells.length
    ? `${counted(inRows, "topic")} in ${counted(inDocuments, "document")}`
    : "nothing";
  // Named in full, because a printed page shows neither the filter nor the search box.
  const shown = document.querySelector("#filter label:has(:checked)").textContent;
  const phrase = query ? ` with “${byId("search").value.trim()}”` : "";
  fill(byId("status"), `${shown}${phrase}: ${found}.`);
}

/** The page may have been written anew since, and have other filters. */
function restoreFilter() {
  const choices = [...byId("filter").elements];
  const choice = choices.find(({ value }) => value === remembered.filter) ?? choices[0];
  choice.checked = true;
  filter = choice.value;
}

byId("filter").onchange = ({ target }) => {
  filter = target.value;
  remember({ filter });
  redraw();
};
onSearch(redraw);
addEventListener("hashchange", showView);
restoreSearch();
restoreFilter();
redraw();
showView();
