// The browser's storage, the reviewer's name, which it keeps, and what is not yet saved.

/** Storage may be switched off or full. The page then says that only saving keeps the work. */
const storage = {
  works: true,
  tried(action) {
    try {
      return action();
    } catch {
      storage.works = false;
    }
  },
  read: (key) => storage.tried(() => JSON.parse(localStorage.getItem(`topicalign:${key}`))),
  write: (key, value) =>
    storage.tried(() => localStorage.setItem(`topicalign:${key}`, JSON.stringify(value))),
  remove: (key) => storage.tried(() => localStorage.removeItem(`topicalign:${key}`)),
};

const draftNotes = () => [...edits.values()].filter((edit) => edit?.note && !edit.verdict).length;

/** Say what is not saved: these, and any note without a verdict. Returns all that was said. */
function drawWarnings(own, hasSaved) {
  const notes = draftNotes() > 0 && `${counted(draftNotes(), "note")} without a verdict, not saved`;
  const warnings = [...own, notes].filter(Boolean);
  fill(byId("saved"), warnings.join("; ") || (hasSaved && "All saved"));
  byId("desk").classList.toggle("unsaved", warnings.length > 0);
  return warnings;
}

byId("reviewer").value = storage.read("reviewer") ?? "";
byId("reviewer").oninput = ({ target }) => storage.write("reviewer", target.value);
