// Which figures differ between two cells. Python has found them, and says which mean the same.

const CONTEXT_WORDS = 12;
// Two figures stand in the same place if their contexts have this share of words in common.
const SAME_PLACE = 0.6;
// Each figure meets every other of its kind, so a long table of prices is compared by value alone.
const MOST_PLACED_FIGURES = 200;
const CLAUSE_END = /[,;:]\s|\b(?:and|or|but|unless|while|whereas)\b/i;
const ARTICLE = /\b(?:the|an?)\b/g; // "on March 1" and "on the 1st of March" stand in one place
const SENTENCE_END = /[.!?](?:\s|$)|\n/;

/** The words on each side of a figure, other figures apart: its clause's, and its sentence's. */
function contextOf(cell, figure) {
  const passage = cell.passages.find((p) => overlaps(p, figure));
  let text = textOf(passage);
  for (const { start, end } of cell.figures.filter((other) => overlaps(other, passage))) {
    const [from, to] = [start - passage.start, end - passage.start];
    text = text.slice(0, from) + " ".repeat(to - from) + text.slice(to);
  }
  const wordsOf = (side) =>
    side
      .toLowerCase()
      .replace(ARTICLE, "")
      .match(/\p{L}+/gu) ?? [];
  const near = ([before, after]) => [
    ...wordsOf(before).slice(-CONTEXT_WORDS),
    ...wordsOf(after)
      .slice(0, CONTEXT_WORDS)
      .map((word) => `after ${word}`),
  ];
  const within = ([before, after], end) => [before.split(end).at(-1), after.split(end)[0]];
  const sides = [
    text.slice(0, figure.start - passage.start),
    text.slice(figure.end - passage.start),
  ];
  const sentence = within(sides, SENTENCE_END);
  return { clause: new Set(near(within(sentence, CLAUSE_END))), sentence: near(sentence).join() };
}

function dice(a, b) {
  const shared = [...a].filter((word) => b.has(word)).length;
  return a.size + b.size ? (2 * shared) / (a.size + b.size) : 1;
}

/** The figures of `cell` that `other` lacks, or has elsewhere with another value in their place. */
function differingFigures(cell, other) {
  if (!cell.figures || !other.figures) return [];
  const keys = new Set(other.figures.map((figure) => figure.key));
  const arePlaced = Math.max(cell.figures.length, other.figures.length) <= MOST_PLACED_FIGURES;
  const isDisplaced = (figure) => {
    const own = (figure.context ??= contextOf(cell, figure));
    let [same, rival] = [0, 0];
    for (const theirs of other.figures.filter(({ kind }) => kind === figure.kind)) {
      const { clause, sentence } = (theirs.context ??= contextOf(other, theirs));
      // Between like clauses, only the very same sentence decides.
      const likeness = dice(own.clause, clause) + (own.sentence === sentence);
      if (theirs.key === figure.key) same = Math.max(same, likeness);
      else rival = Math.max(rival, likeness);
    }
    return rival > same && rival >= SAME_PLACE;
  };
  return cell.figures.filter(
    (figure) => !keys.has(figure.key) || (arePlaced && isDisplaced(figure)),
  );
}

/** Marks for the figures of `cell` that differ from any of the other cells'. */
function figureMarks(cell, others) {
  const differing = new Set(others.flatMap((other) => differingFigures(cell, other)));
  return marksOf([...differing], "b.figure");
}
