// Choosing a passage of the open document: by selecting it, or by finding words in it.

const SENTENCE_REACH = 1500; // characters on each side of a match
const LETTER = /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{N}\p{M}]/u; // of scripts that space their words

/** The selection within the reader, widened to whole words, as a passage. */
function selectedPassage() {
  const selection = getSelection();
  if (!reading || selection.isCollapsed) return null;
  const range = selection.getRangeAt(0);
  const blocks = [...byId("reader-text").querySelectorAll(".prose")].filter((block) =>
    range.intersectsNode(block),
  );
  if (!blocks.length || !byId("reader-text").contains(selection.anchorNode)) return null;
  const { doc } = reading;
  let start = positionIn(blocks[0], range.startContainer, range.startOffset);
  let end = positionIn(blocks.at(-1), range.endContainer, range.endOffset);
  if (!doc.text.slice(start, end).trim()) return null;
  const isWithinWord = (at) => [at - 1, at].every((side) => LETTER.test(doc.text[side] ?? ""));
  while (isWithinWord(start)) start -= 1;
  while (isWithinWord(end)) end += 1;
  return toPassage(doc, [start, end]);
}

/** Where a point of the page lies in the document's text. One outside the block is at its edge. */
function positionIn(block, node, offset) {
  const before = new Range();
  before.selectNodeContents(block);
  if (before.comparePoint(node, offset) <= 0) before.setEnd(node, offset);
  return Number(block.parentElement.dataset.start) + before.toString().length;
}

/** The passage that stands out in the reader: a selection, a found sentence, or the one opened. */
const shownPassage = () => selectedPassage() ?? reading.sought ?? reading.targets[reading.at];

/** A box takes the focus, and with it the selection, so that stays marked as if it were found. */
function holdSelection() {
  reading.sought = selectedPassage() ?? reading.sought;
  const { scrollTop } = byId("reader-text");
  redrawReader();
  byId("reader-text").scrollTop = scrollTop;
}

function sentenceAround(doc, match) {
  const from = Math.max(0, match.start - SENTENCE_REACH);
  const near = doc.text.slice(from, match.end + SENTENCE_REACH);
  const sentences = new Intl.Segmenter("en", { granularity: "sentence" }).segment(near);
  const [first, last] = [match.start, match.end - 1].map((at) => sentences.containing(at - from));
  return toPassage(doc, [from + first.index, from + last.index + last.segment.length]);
}

/** Go to the sentence of the next match, or with `step` -1 the previous, or with 0 the first. */
function findInDocument(step) {
  const { doc, sought } = reading;
  const pattern = phrasePattern(byId("find").value.trim());
  const matches = pattern ? matchesIn(doc.text, { start: 0, end: doc.text.length }, pattern) : [];
  const [after, before] = [
    (match) => match.start >= sought.end,
    (match) => match.end <= sought.start,
  ];
  let at = 0;
  if (sought && step > 0) at = Math.max(0, matches.findIndex(after));
  if (sought && step < 0) at = (matches.findLastIndex(before) + matches.length) % matches.length;
  reading.sought = matches[at] && sentenceAround(doc, matches[at]);
  fill(byId("found"), pattern && (matches.length ? `${at + 1} of ${matches.length}` : "Not found"));
  redrawReader();
}

byId("reader").addEventListener("drawn", () => {
  if (byId("find").reading === reading) return;
  Object.assign(byId("find"), { value: "", reading });
  fill(byId("found"));
});
byId("find").oninput = () => findInDocument(0);
byId("find").onkeydown = ({ key, shiftKey }) => {
  if (key === "Enter") findInDocument(shiftKey ? -1 : 1);
};
