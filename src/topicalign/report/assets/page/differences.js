// A word diff between two cells (Myers 1986). It runs here so that any two documents can be compared.

const MOST_EDITS = 3000; // time and memory grow with the square of this
const TOKEN = new RegExp(`[${data.unspaced}]|[^\\s${data.unspaced}]+`, "gu");

/** A cell's words, as wording.py reads them: without its clause's numbers and its markup. */
function tokensOf({ doc, passages, layout }) {
  const skipped = new Set(
    layout.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at)),
  );
  const wordOf = ({ start, match }) =>
    match[0]
      .replace(/[^]/g, (unit, at) => (skipped.has(start + at) ? "" : unit))
      .replace(/[‘’]/g, "'")
      .replace(/[“”]/g, '"');
  return passages
    .flatMap((passage) => matchesIn(doc.text, passage, TOKEN))
    .map((token) => ({ ...token, word: wordOf(token) }))
    .filter((token) => token.word);
}

/** The index pairs of a longest common subsequence, or null if more than `most` words differ. */
function commonWords(left, right, most) {
  // reach[d][i]: how far along `left` d edits can get, i of them removals.
  const reach = [];
  const byRemoval = (d, i) => i === d || (i > 0 && reach[d - 1][i - 1] >= reach[d - 1][i]);
  const setOut = (d, i) =>
    d === 0 ? 0 : byRemoval(d, i) ? reach[d - 1][i - 1] + 1 : reach[d - 1][i];
  const traceBack = (d, i) => {
    const pairs = [];
    for (; d >= 0; i -= d > 0 && byRemoval(d, i) ? 1 : 0, d--) {
      for (let x = reach[d][i] - 1; x >= setOut(d, i); x--) pairs.push([x, x + d - 2 * i]);
    }
    return pairs.reverse();
  };
  for (let d = 0; d <= most; d++) {
    reach.push(new Int32Array(d + 1));
    for (let i = 0; i <= d; i++) {
      const shift = d - 2 * i;
      let x = setOut(d, i);
      while (x < left.length && left[x].word === right[x + shift]?.word) x++;
      reach[d][i] = x;
      if (x >= left.length && x + shift >= right.length) return traceBack(d, i);
    }
  }
  return null;
}

/** A long insertion may hold the words that follow it by chance. Match those after it instead. */
function gatherRuns(pairs, left, right) {
  for (let at = pairs.length - 2; at >= 0; at--) {
    const [i, j] = pairs[at + 1].map((index) => index - 1);
    const touchesNext = pairs[at][0] === i || pairs[at][1] === j;
    if (touchesNext && left[i].word === right[j].word) pairs[at] = [i, j];
  }
}

/** Marks that show, within `after`, how it departs from `before`. Null if they are not close. */
function diffMarks(before, after) {
  const [left, right] = [tokensOf(before), tokensOf(after)];
  const most = Math.min(MOST_EDITS, (1 - data.close) * (left.length + right.length));
  const common = right.length > 0 && commonWords(left, right, most);
  if (!common) return null;
  gatherRuns(common, left, right);
  const marks = [];
  let [i, j] = [0, 0];
  for (const [nextI, nextJ] of [...common, [left.length, right.length]]) {
    if (nextI > i) {
      const dropped = el("del", {}, joined(left.slice(i, nextI)));
      const isLast = j === right.length;
      marks.push({ start: isLast ? right[j - 1].end : right[j].start, insert: dropped });
    }
    if (nextJ > j) marks.push(...marksOf(stretches(right.slice(j, nextJ), after), "ins"));
    [i, j] = [nextI + 1, nextJ + 1];
  }
  return marks;
}

/** A run of words as one range in each passage: evidence is best first, not in reading order. */
const stretches = (tokens, cell) =>
  cell.passages
    .map((passage) => tokens.filter((token) => overlaps(token, passage)))
    .filter((own) => own.length)
    .map((own) => ({ start: own[0].start, end: own.at(-1).end }));

const joined = (tokens) =>
  tokens
    .map((token, at) => (at && tokens[at - 1].end !== token.start ? " " : "") + token.match[0])
    .join("");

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
