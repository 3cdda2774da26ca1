// The review page's views. The address names the view, so the browser's Back button works.

const VIEWS = ["grid", "compare", "about"];
const main = document.querySelector("main");
const scrolledTo = {};
let view = null;
let gridFocus = null;

function goTo(address) {
  if (location.hash === `#${address}`) showView();
  else location.hash = address;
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
    comparison.row = rows[topic - 1] ?? comparison.row;
    drawComparison();
    if (previous === "grid") byId("topic-title")?.firstElementChild.focus({ preventScroll: true });
  }
  if (view === "grid") gridFocus?.focus({ preventScroll: true });
  main.scrollTop = view === "grid" ? (scrolledTo.grid ?? 0) : 0;
}

function narrow() {
  drawGrid();
  if (view === "compare") drawComparison();
  const cells = rows.flatMap((row) => [...row.cells.values()].filter(isWanted));
  const [inRows, inDocuments] = ["row", "doc"].map(
    (key) => new Set(cells.map((cell) => cell[key])).size,
  );
  const found = cells.length
    ? `${counted(inRows, "topic")} in ${counted(inDocuments, "document")}`
    : "nothing";
  // Named in full, because a printed page shows neither the filter nor the search box.
  const kind = document.querySelector("#filter label:has(:checked)").textContent;
  const phrase = query ? ` with “${byId("search").value.trim()}”` : "";
  fill(byId("status"), isNarrowed() && `${kind}${phrase}: ${found}.`);
}

byId("filter").onchange = ({ target }) => {
  filter = target.value;
  narrow();
};
onSearch(narrow);
addEventListener("hashchange", showView);
drawGrid();
showView();
