// Building elements. Text only ever becomes text nodes, so nothing in a document can act as markup.

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const isShown = (child) => child != null && child !== false && child !== "";

/** el("td.missing", {title: "…", onclick() {}}, ...children). Children may be lists, or absent. */
function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (isShown(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (isShown(child)) element.append(child);
  return element;
}

/** A name or label, which keeps its own direction among words of the other. */
const named = (text) => el("bdi", {}, text);

/**
 * The nodes for text[start:end]. A mark is {start, end, make}, where make() gives the element for
 * that stretch, or {start, insert}, which adds a node there. Where marks overlap, later ones go outside.
 */
function marked(text, { start, end }, marks) {
  const startingAt = new Map([
    [start, []],
    [end, []],
  ]);
  marks.forEach((mark, order) => {
    const [from, to] = [Math.max(mark.start, start), Math.min(mark.end ?? mark.start, end)];
    if (from > to) return;
    for (const at of [from, to]) if (!startingAt.has(at)) startingAt.set(at, []);
    startingAt.get(from).push({ ...mark, order });
  });
  const cuts = [...startingAt.keys()].sort((a, b) => a - b);
  const root = document.createDocumentFragment();
  let open = [];
  cuts.forEach((at, index) => {
    const starting = startingAt.get(at);
    root.append(...starting.filter((mark) => mark.insert).map((mark) => mark.insert));
    if (at === end) return;
    open = [...open, ...starting].filter((mark) => mark.end > at).sort((a, b) => b.order - a.order);
    let parent = root;
    for (const mark of open) {
      if (parent.lastChild !== mark.element) mark.element = parent.appendChild(mark.make());
      parent = mark.element;
    }
    parent.append(text.slice(at, cuts[index + 1]));
  });
  return root;
}

/** Marks that put each range in an element of one kind. */
const marksOf = (ranges, selector, attributes = {}) =>
  ranges.map(({ start, end }) => ({ start, end, make: () => el(selector, attributes) }));

/** Whether two lower-case words are one but for an English ending, as "repairs" and "repair". */
function shareStem(a, b) {
  const stem = (word) =>
    word
      .replace(/(?<=...)(?:ies|ied|ing|ed|(?<!s)s)$/, "")
      .replace(/(?<=...)[ey]$/, "")
      .replace(/(?<=..)([a-z])\1$/, "$1");
  return stem(a) === stem(b);
}

/** Whether a name has each word that was typed, in some form. */
function hasWords(name, typed) {
  const [own, wanted] = [name, typed].map(
    (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [],
  );
  return wanted.length > 0 && wanted.every((word) => own.some((other) => shareStem(word, other)));
}

/** Every match of a global pattern within a range of a text, as ranges that carry their match. */
const matchesIn = (text, { start, end }, pattern) =>
  Array.from(text.slice(start, end).matchAll(pattern), (match) => ({
    start: start + match.index,
    end: start + match.index + match[0].length,
    match,
  }));
