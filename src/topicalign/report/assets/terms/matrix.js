// The similarity matrix, a part at a time, with each level's clusters as contours.

const CELL = 20;
const MOST_TERMS = 26;
const MOST_LETTERS = 22;
const LETTER_WIDTH = 7.2;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

/** Runs of couples that fit one drawing. Those that a coarser level joins stay side by side. */
function matrixParts(level, couples) {
  for (const coarser of levels.slice(level.index + 1)) {
    couples = gathered(couples, (couple) => coarser.coupleOf.get(couple.left[0]));
  }
  const parts = [];
  for (const couple of couples) {
    const fits = (side) => parts.at(-1)[side].length + couple[side].length <= MOST_TERMS;
    if (!parts.length || !fits("left") || !fits("right")) parts.push({ couples: [], left: [], right: [] });
    parts.at(-1).couples.push(couple);
    for (const side of ["left", "right"]) {
      let nodes = couple[side].slice(0, MOST_TERMS);
      for (const finer of levels.slice(0, level.index)) {
        nodes = gathered(nodes, (node) => finer.coupleOf.get(node)).sort(byRank(finer));
      }
      parts.at(-1)[side].push(...nodes);
    }
  }
  return parts;
}

const byRank = (level) => (a, b) =>
  (level.coupleOf.get(a)?.rank ?? level.couples.length) - (level.coupleOf.get(b)?.rank ?? level.couples.length);

function drawMatrix({ left, right }, current) {
  const [width, height] = [right.length * CELL, left.length * CELL];
  const margin = (nodes) => 16 + LETTER_WIDTH * Math.max(...nodes.map((node) => caption(node).length));
  const [outerWidth, outerHeight] = [width + margin(left) + 6, height + margin(right) + 6];
  const band = (node, box) => svg("rect", { class: "band", "data-node": node, ...box });
  const label = (node, attributes) => svg("text", { "data-node": node, ...attributes }, caption(node));
  const lines = [
    ...[...left, 0].map((_, row) => `M0 ${row * CELL}h${width}`),
    ...[...right, 0].map((_, column) => `M${column * CELL} 0v${height}`),
  ];
  return svg(
    "svg",
    {
      viewBox: `${-margin(left)} ${-margin(right)} ${outerWidth} ${outerHeight}`,
      style: `max-width: ${1.3 * outerWidth}px; max-height: ${1.3 * outerHeight}px`,
      role: "img",
      "aria-label": "Similarities of the listed couples' terms",
    },
    right.map((node, column) => band(node, { x: column * CELL, width: CELL, height })),
    left.map((node, row) => band(node, { y: row * CELL, width, height: CELL })),
    svg("path", { class: "grid", d: lines.join(""), "pointer-events": "none" }),
    left.map((a, row) => right.map((b, column) => square(a, b, row, column))),
    [...levels.filter((level) => level !== current), current].map((level) =>
      svg("path", {
        class: level === current ? "contour current" : "contour",
        "stroke-width": level === current ? Math.max(level.width, 1.6) : level.width,
        d: contour(level, left, right),
      }),
    ),
    left.map((node, row) => label(node, { x: -8, y: (row + 0.5) * CELL, "text-anchor": "end" })),
    right.map((node, column) => label(node, { transform: `translate(${(column + 0.5) * CELL} -8) rotate(-90)` })),
  );
}

function caption(node) {
  const letters = [...data.names[node]];
  return letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : data.names[node];
}

/** A square whose area is the similarity. */
function square(a, b, row, column) {
  const similarity = similarities[a].get(b);
  if (!similarity) return null;
  const size = (CELL - 6) * Math.sqrt(similarity / highest);
  const [x, y] = [column, row].map((index) => (index + 0.5) * CELL - size / 2);
  const title = svg("title", {}, `${data.names[a]} ~ ${data.names[b]}: ${similarity.toPrecision(2)}`);
  return svg("rect", { class: "cell", "data-node": a, x, y, width: size, height: size, rx: 1.5 }, title);
}

/** The borders between cells that lie in different clusters of a level. */
function contour(level, left, right) {
  const clusterAt = (row, column) => {
    const couple = level.coupleOf.get(left[row]);
    return couple === level.coupleOf.get(right[column]) ? couple : undefined;
  };
  let path = "";
  for (let row = 0; row <= left.length; row++) {
    for (let column = 0; column <= right.length; column++) {
      const corner = `M${column * CELL} ${row * CELL}`;
      if (clusterAt(row, column) !== clusterAt(row - 1, column)) path += `${corner}h${CELL}`;
      if (clusterAt(row, column) !== clusterAt(row, column - 1)) path += `${corner}v${CELL}`;
    }
  }
  return path;
}
