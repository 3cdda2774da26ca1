// A document as a strip: one block a passage, in order, as wide as it is long.

const SHORTEST_STRIP = 0.15; // of the longest, so that one book does not shrink the rest to nothing
const longest = documents.reduce((most, doc) => Math.max(most, doc.text.length), 1);

/** `open(passage, button)` answers a click. Passages that `isLit` refuses fade. */
function strip(doc, { open, isLit, labelled }) {
  const blocks = doc.passages
    .filter((passage) => passage.end > passage.start)
    .map((passage) => {
      const name = [passage.label, passage.citation].filter(Boolean).join(", ");
      const block = el(
        passage.colour == null ? "button.uncoloured" : "button",
        {
          style: `flex-grow:${passage.end - passage.start};${colourOf(passage) ?? ""}`,
          title: name,
          "aria-label": name,
          onclick: () => open(passage, block),
        },
        labelled && el("span", { dir: "auto" }, passage.label),
      );
      block.classList.toggle("faded", !isLit(passage));
      return block;
    });
  const share = Math.max(SHORTEST_STRIP, doc.text.length / longest);
  return el(
    labelled ? "div.strip.labelled" : "div.strip",
    { style: `width:${100 * share}%` },
    blocks,
  );
}
