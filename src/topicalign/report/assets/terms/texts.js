// Both texts, with an element for each use of a term.

const BLOCK_CHARACTERS = 3000;
const panes = [...document.querySelectorAll(".prose")];
const usesOf = data.names.map(() => []);

/** Blocks end at a line's end, so that the browser can skip those that are out of sight. */
function drawText(side) {
  const text = data.texts[side];
  const uses = data.spans
    .flatMap((spans, node) => (sideOf(node) === side ? spans.map((span) => [...span, node]) : []))
    .sort((a, b) => a[0] - b[0]);
  let block = panes[side].appendChild(el("div"));
  let [position, blockStart] = [0, 0];
  for (const [start, end, node] of uses) {
    const cut = position + text.slice(position, start).lastIndexOf("\n") + 1;
    if (cut > position && cut - blockStart > BLOCK_CHARACTERS) {
      block.append(text.slice(position, cut));
      block = panes[side].appendChild(el("div"));
      position = blockStart = cut;
    }
    // Terms of Chinese overlap, and the earlier one keeps the character they share.
    const use = document.createElement("span");
    use.textContent = text.slice(Math.max(start, position), end);
    use.setAttribute("data-node", node);
    block.append(text.slice(position, start), use);
    usesOf[node].push(use);
    position = Math.max(position, end);
  }
  block.append(text.slice(position));
}

function underline(couples) {
  const listed = new Set(couples.flatMap((couple) => couple.nodes));
  usesOf.forEach((uses, node) => uses.forEach((use) => use.classList.toggle("listed", listed.has(node))));
}

/** Scroll a pane to a couple's nth use there. Words that the other side lacks come first. */
function scrollToUse(couple, side, nth) {
  const [own, other] = side ? [couple.right, couple.left] : [couple.left, couple.right];
  const shared = new Set(namesOf(other));
  const isShared = (node) => shared.has(data.names[node]);
  const uses = own.toSorted((a, b) => isShared(a) - isShared(b)).flatMap((node) => usesOf[node]);
  centre(uses[nth % uses.length], panes[side]);
}

/** Unlike scrollIntoView, this never moves the page under the pointer. */
function centre(element, pane) {
  // The height of a skipped block is a guess, so lay out those that will be in sight.
  const block = element.parentElement;
  for (const near of [block.previousSibling, block, block.nextSibling]) near?.classList.add("seen");
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}
