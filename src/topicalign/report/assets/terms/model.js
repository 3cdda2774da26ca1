// Terms are numbered nodes: the left text's first, then the right's.

const sideOf = (node) => (node < data.nLeft ? 0 : 1);
const namesOf = (nodes) => nodes.map((node) => data.names[node]);

/** Each term's lemma, and the ways in which its text writes it. */
const formsOf = data.spans.map((spans, node) => {
  const written = spans.map((span) => data.texts[sideOf(node)].slice(...span).toLowerCase());
  return [...new Set([data.names[node], ...written])];
});

const levels = data.levels.map(({ label, chosen, couples: saved }, index) => {
  const coupleOf = new Map();
  const couples = saved.map(([strength, left, right], rank) => {
    const nodes = [...left, ...right];
    const differs = left.length !== right.length || new Set(namesOf(nodes)).size > left.length;
    const couple = { strength, left, right, nodes, differs, rank };
    for (const node of nodes) coupleOf.set(node, couple);
    return couple;
  });
  // As in the paper's figure, a finer level has a heavier contour.
  return { label, chosen, couples, coupleOf, index, width: [3, 2, 1.1, 0.6][index] };
});

/** For each left node, its similarity to each right node that has any. */
const similarities = Array.from({ length: data.nLeft }, () => new Map());
data.cells[0].forEach((left, at) => similarities[left].set(data.cells[1][at], data.cells[2][at]));
const highest = data.cells[2][0];

/** A level's couples that match a search, differing words first. */
function couplesToList(level, search, sharedToo) {
  const wanted = search.trim().toLowerCase();
  const isFound = (node) =>
    hasWords(data.names[node], wanted) || formsOf[node].some((form) => form.includes(wanted));
  const isListed = (couple) => (wanted ? couple.nodes.some(isFound) : couple.differs || sharedToo);
  return level.couples.filter(isListed).sort((a, b) => b.differs - a.differs);
}

/** The items, reordered so that those with one key follow the first that has it. */
function gathered(items, keyOf) {
  const byKey = new Map();
  for (const item of items) {
    const key = keyOf(item) ?? item;
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key).push(item);
  }
  return [...byKey.values()].flat();
}
