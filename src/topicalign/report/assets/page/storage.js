// The browser's storage, and the reviewer's name, which it keeps.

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

byId("reviewer").value = storage.read("reviewer") ?? "";
byId("reviewer").oninput = ({ target }) => storage.write("reviewer", target.value);
