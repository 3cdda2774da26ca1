// The list of couples, and what ties it to the matrix and the texts.

const LIST_STEP = 200;
const MOST_NAMES = 12;
const view = { level: levels.find((level) => level.chosen), listed: [], rows: new Map(), parts: [], part: 0, lit: null, nth: 0 };

function refresh() {
  view.listed = couplesToList(view.level, byId("search").value, byId("shared").checked);
  view.parts = matrixParts(view.level, view.listed);
  view.rows.clear();
  fill(byId("couples"));
  light(null);
  listMore();
  showPart(0);
  underline(view.listed);
  document.querySelectorAll(".uncoupled").forEach((details, side) => {
    const alone = data.names.filter((_, node) => sideOf(node) === side && !view.level.coupleOf.has(node));
    details.hidden = !alone.length;
    details.querySelector("span").textContent = alone.length.toLocaleString("en");
    details.querySelector("p").textContent = alone.join(", ");
  });
}

/** Returns the first row that it adds. */
function listMore() {
  const added = view.listed.slice(view.rows.size, view.rows.size + LIST_STEP);
  byId("couples").append(...added.map((couple) => el("li", {}, coupleRow(couple))));
  const left = view.listed.length - view.rows.size;
  byId("more").hidden = !left;
  byId("status").textContent = view.listed.length ? (left ? `${counted(left, "more couple")}.` : "") : "No couples to list.";
  return view.rows.get(added[0]);
}

function coupleRow(couple) {
  const words = (nodes) =>
    namesOf(nodes.slice(0, MOST_NAMES)).join(", ") + (nodes.length > MOST_NAMES ? ` and ${nodes.length - MOST_NAMES} more` : "");
  const row = el(
    "button",
    {
      // One stop for the Tab key; the arrow keys move within the list.
      tabindex: view.rows.size ? -1 : 0,
      title: "Press for the next use",
      onpointermove: () => light(couple),
      onfocus() {
        for (const other of view.rows.values()) other.tabIndex = other === row ? 0 : -1;
        light(couple);
      },
      onclick() {
        view.nth += 1;
        for (const side of [0, 1]) scrollToUse(couple, side, view.nth);
      },
    },
    named(words(couple.left)),
    named(words(couple.right)),
    el("span.muted", {}, couple.strength.toFixed(2)),
  );
  view.rows.set(couple, row);
  return row;
}

function showPart(index) {
  const part = view.parts[index];
  view.part = index;
  const isCut = part?.couples.some((couple) => Math.max(couple.left.length, couple.right.length) > MOST_TERMS);
  fill(
    byId("matrix"),
    isCut && el("p.muted", {}, `Of a larger couple, the ${MOST_TERMS} best linked terms a side are drawn.`),
    part && drawMatrix(part, view.level),
  );
  byId("pager").hidden = view.parts.length < 2;
  byId("part").textContent = `${index + 1} of ${view.parts.length}`;
}

/** Mark a couple everywhere, and bring it into sight except in the pane that is pointed at. */
function light(couple, pointedPane) {
  if (couple === view.lit) return;
  Object.assign(view, { lit: couple, nth: 0 });
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  if (!couple) return;
  const part = view.parts.findIndex(({ couples }) => couples.includes(couple));
  if (part >= 0 && part !== view.part) showPart(part);
  const nodes = new Set(couple.nodes);
  const drawn = [...byId("matrix").querySelectorAll("[data-node]")].filter((e) => nodes.has(Number(e.dataset.node)));
  for (const element of [...drawn, ...couple.nodes.flatMap((node) => usesOf[node]), view.rows.get(couple)]) {
    element?.classList.add("lit");
  }
  panes.forEach((pane, side) => pane === pointedPane || scrollToUse(couple, side, 0));
}

function pointAt({ target, currentTarget }) {
  const couple = view.level.coupleOf.get(Number(target.dataset.node));
  if (couple) light(couple, currentTarget);
}

function moveInList(event) {
  const [list, item] = [byId("couples"), event.target.closest("li")];
  const targets = { ArrowDown: item.nextSibling, ArrowUp: item.previousSibling, Home: list.firstChild, End: list.lastChild };
  if (!(event.key in targets)) return;
  event.preventDefault();
  targets[event.key]?.firstChild.focus();
}

function levelChoice(level) {
  const onchange = () => {
    view.level = level;
    refresh();
  };
  const radio = el("input", { type: "radio", name: "level", checked: level.chosen, onchange });
  return el("label", {}, radio, el("i", { style: `--width: ${Math.max(level.width, 1)}px` }), level.label);
}

byId("levels").append(...levels.map(levelChoice));
byId("levels").hidden = levels.length < 2;
byId("shared").checked = !view.level.couples.some((couple) => couple.differs);
byId("shared").onchange = byId("search").oninput = refresh;
byId("more").onclick = () => listMore().focus();
byId("previous").onclick = () => showPart((view.part || view.parts.length) - 1);
byId("next").onclick = () => showPart((view.part + 1) % view.parts.length);
byId("couples").onkeydown = moveInList;
for (const pane of [...panes, byId("matrix")]) pane.onpointermove = pointAt;
drawText(0);
drawText(1);
refresh();
