// The search box. A query is a phrase, matched in any letter case and across line breaks.

const TYPING_PAUSE_MS = 120;
let query = null;

function onSearch(redraw) {
  let timer;
  byId("search").addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      query = phrasePattern(target.value.trim());
      remember({ search: target.value });
      redraw();
      redrawReader();
    }, TYPING_PAUSE_MS);
  });
}

function restoreSearch() {
  byId("search").value = remembered.search ?? "";
  query = phrasePattern(byId("search").value.trim());
}

function phrasePattern(phrase) {
  if (!phrase) return null;
  const source = phrase
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/['’]/g, "['’]")
    .replace(/["“”]/g, '["“”]')
    .replace(/\s+/g, "\\s+");
  return new RegExp(source, "giu");
}

const isFoundIn = (text) => !query || text.search(query) >= 0;

const searchMarks = (passage) =>
  query ? marksOf(matchesIn(passage.doc.text, passage, query), "mark") : [];
