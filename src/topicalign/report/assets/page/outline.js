// The segment page: each document as a strip and an outline.

const MOST_OPEN_OUTLINES = 5;

for (const doc of documents) {
  // Without a model's topics, colour only tells a segment from its neighbours.
  const hasTopics = doc.passages.some((passage) => passage.topic != null);
  let colour = -1;
  for (const passage of doc.passages) {
    if (!passage.cutForSize) colour += 1;
    passage.colour = hasTopics ? passage.topic : colour;
  }
}

const isMatch = (passage) => [passage.doc.name, passage.label, textOf(passage)].some(isFoundIn);

const openSegment = (passage, opener) =>
  openReader({ doc: passage.doc, targets: [passage], heading: passage.label }, opener);

function outlineEntry(passage, index) {
  const keywords = passage.keywords.join(", ");
  const size = counted(passage.end - passage.start, "character");
  const facts = [passage.citation, size, passage.cutForSize && "cut for size"].filter(Boolean);
  const button = el(
    "button",
    { onclick: () => openSegment(passage, button) },
    el("span.muted", {}, String(index + 1)),
    el(
      "span",
      {},
      el(
        "span.between",
        {},
        el("b", {}, swatch(passage), named(passage.label)),
        el("span.muted", {}, facts.join(" · ")),
      ),
      !keywords.startsWith(passage.label) && el("span.muted", {}, named(keywords)),
      snippet(passage),
    ),
  );
  return el("li", {}, button);
}

function outline(doc, isOpen) {
  const list = el("div");
  const drawList = () => {
    const entries = doc.passages.map(
      (passage, index) => isMatch(passage) && outlineEntry(passage, index),
    );
    if (!list.hasChildNodes()) fill(list, withArrowKeys(el("ol", {}, entries), "li"));
  };
  if (isOpen) drawList();
  const size = `${counted(doc.passages.length, "segment")} · ${counted(doc.words, "word")}`;
  const blocks = strip(doc, { open: openSegment, isLit: isMatch, labelled: isOpen });
  return el(
    "article.outline.card",
    {},
    el("h2", { title: doc.id }, named(doc.name)),
    readingWarning(doc),
    withArrowKeys(el("div", {}, blocks), ".strip"),
    el("details", { open: isOpen, ontoggle: drawList }, el("summary.muted", {}, size), list),
  );
}

function drawOutlines() {
  const shown = documents.filter((doc) => !query || doc.passages.some(isMatch));
  fill(
    byId("outlines"),
    shown.map((doc) => outline(doc, shown.length <= MOST_OPEN_OUTLINES)),
  );
  const matches = query ? shown.flatMap((doc) => doc.passages.filter(isMatch)).length : null;
  fill(byId("status"), query && `${counted(matches, "segment")} found.`);
}

onSearch(drawOutlines);
restoreSearch();
drawOutlines();
