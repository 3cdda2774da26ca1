// What the reader has chosen is kept in the tab's history, so that it outlives a reload.

const remembered = { ...history.state, isCovered: false };

function remember(choices = {}) {
  history.replaceState(Object.assign(remembered, choices), "");
}

remember();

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

// A table of buttons is one tab stop, and the arrow keys move within it.

function withArrowKeys(container, rowSelector = "tr") {
  const buttonsOf = (row) => [...row.querySelectorAll("button")];
  const buttons = buttonsOf(container);
  let stop = buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;

  container.addEventListener("focusin", ({ target }) => {
    if (!target.matches("button")) return;
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
    // A click must not move its button between press and release.
    if (target.matches(":focus-visible")) reveal(target);
  });

  container.addEventListener("keydown", (event) => {
    const row = event.target.closest(rowSelector);
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const beside = buttonsOf(row);
    const at = beside.indexOf(event.target);
    const across = (step) => {
      const rows = [...container.querySelectorAll(rowSelector)].filter((r) =>
        r.querySelector("button"),
      );
      const next = rows[rows.indexOf(row) + step];
      return next && closestInColumn(buttonsOf(next), event.target);
    };
    const move = {
      ArrowLeft: () => beside[at - 1],
      ArrowRight: () => beside[at + 1],
      ArrowUp: () => across(-1),
      ArrowDown: () => across(1),
      Home: () => beside[0],
      End: () => beside.at(-1),
    }[event.key];
    if (!move) return;
    event.preventDefault();
    move()?.focus({ preventScroll: true });
  });
  return container;
}

/** Scroll an element into sight, clear of its table's sticky header and first column. */
function reveal(element) {
  const corner = element.closest("table.grid")?.querySelector("thead th");
  if (corner) {
    const top = element.closest("tbody") ? corner.closest("thead").offsetHeight : 0;
    const left = element.parentElement.previousElementSibling ? corner.offsetWidth : 0;
    element.style.scrollMargin = `${top + 4}px 4px 4px ${left + 4}px`;
  }
  element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

const isTyping = ({ target }) =>
  target.matches("textarea, select, input:is([type=search], [type=text])");

function closestInColumn(buttons, from) {
  const { left } = from.getBoundingClientRect();
  const distances = buttons.map((button) => Math.abs(button.getBoundingClientRect().left - left));
  return buttons[distances.indexOf(Math.min(...distances))];
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    byId("search").select();
  } else if (event.key === "Escape") {
    closeReader();
  }
});
