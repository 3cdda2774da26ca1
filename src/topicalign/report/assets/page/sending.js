// Where edits are kept when there is a server. It takes the place of saving.js.
//
// An edit goes out as the corrections that it `made`, in place of those that its reviewer had
// `seen`. It is shown over its cell until the server's own cell is here. Until it is on disk, the
// browser's storage has it too, so that it outlives a closed tab or a stopped server.

const NOTE_PAUSE_MS = 300;
const token = new URLSearchParams(location.search).get("token");
const outbox = new Map();
const outboxName = `outbox:${data.folder}:`;
let [isSending, noteTimer] = [false, null];

class Refusal extends Error {}

const addressOf = (path, query) => `${path}?${new URLSearchParams({ ...query, token })}`;

async function request(path, query, body) {
  const options = body && {
    method: "POST",
    body: body instanceof Blob ? body : JSON.stringify(body),
  };
  const reply = await fetch(addressOf(path, query), options);
  if (reply.ok) return reply;
  throw new (reply.status === 400 ? Refusal : Error)(await reply.text());
}

const post = async (path, body = {}) => (await request(path, {}, body)).json();
const unsent = () => [...outbox].filter(([, parcel]) => parcel.version == null);

/** `undone` is the step that was undone, which knows what the file `held` before it. */
function keep(key, undone) {
  const [[cell], earlier, edit] = [cellsAt(key), outbox.get(key), edits.get(key)];
  if (!cell) return;
  const [given, step] = [givenFor(cell), undone ?? undoSteps.at(-1)];
  const held = earlier?.made ?? given;
  step.held ??= held;
  let made = earlier?.first ?? held;
  if (undone) made = step.held;
  else if (isCorrection(edit)) made = edit.verdict ? [correctionOf(cell)] : [];
  if (!isCorrection(edit) && isEqual(made, held)) return;
  const known = [...given, ...(earlier?.seen ?? []), ...(earlier?.hasLeft ? earlier.made : [])];
  const seen = [...new Set(known)];
  const parcel = { document: cell.doc.id, topic: cell.row.label, seen, made };
  outbox.set(key, { ...parcel, first: earlier?.first ?? given });
  storage.write(outboxName + key, parcel);
  clearTimeout(noteTimer);
  noteTimer = setTimeout(save, step.field ? NOTE_PAUSE_MS : 0);
}

/** One at a time and in order. What does not reach the server is tried again when it is back. */
async function save() {
  if (isSending) return;
  isSending = true;
  while (unsent().length) {
    const [[key, parcel]] = unsent();
    parcel.hasLeft = true;
    try {
      parcel.version = (await post("correct", parcel)).version;
    } catch (error) {
      if (!(error instanceof Refusal)) break;
      mishaps.push(`${parcel.topic} in ${parcel.document} was not corrected. ${error.message}`);
      tell(mishaps.at(-1));
      parcel.version = 0;
    }
    if (outbox.get(key) === parcel) storage.remove(outboxName + key);
    followSoon();
  }
  isSending = false;
  drawSaving();
}

/** Drop the edits that the server's cells of this version show, and return those cells. */
function settleEdits(version) {
  const done = [...outbox].filter(
    ([, parcel]) => parcel.version != null && parcel.version <= version,
  );
  for (const [key] of done) {
    outbox.delete(key);
    putEdit(key, null);
    edits.delete(key);
  }
  return done.flatMap(([key]) => cellsAt(key));
}

function drawSaving() {
  const [waiting, drafts] = [unsent().length, draftNotes()];
  const warning = waiting > 0 && `Saving ${counted(waiting, "correction")}…`;
  drawWarnings([warning], data.corrections.length > 0);
  onbeforeunload = drafts || (waiting && !storage.works) ? (event) => event.preventDefault() : null;
}

for (const name of storage.tried(() => Object.keys(localStorage)) ?? []) {
  const [, key] = name.split(`topicalign:${outboxName}`);
  if (key) outbox.set(key, { ...storage.read(outboxName + key), hasLeft: true });
}
