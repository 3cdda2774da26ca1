// The corrections file: those that the run was given, with this page's edits over them.

const exactTextOf = ({ doc, start, end }) => doc.exact.slice(start, end);
/** A file's positions count code points, where a script's count UTF-16 units. */
const codePointsBefore = ({ doc, start }) => [...doc.exact.slice(0, start)].length;

/** The given corrections that decided a cell. One made on an earlier draft has another digest. */
const givenFor = ({ doc, row, asRun }) =>
  data.corrections.filter(
    ({ topic, digest, document }) =>
      topic === row.label && (digest === doc.digest || (asRun.corrected && document === doc.id)),
  );

/** What the reviewer turned down, now or before, less any passage that they have come back to. */
function rejectedFor(cell, quote) {
  const { asRun } = cell;
  const shown = asRun.passages[0] ?? (quote ? null : asRun.nearest);
  const isTurnedDown = shown && !(quote && overlaps(shown, quote));
  const passages = [
    ...givenFor(cell).flatMap((correction) => correction.rejected ?? []),
    isTurnedDown && { text: exactTextOf(shown), heading: shown.heading },
  ].filter(Boolean);
  const quoted = quote && exactTextOf(quote);
  const isQuoted = ({ text }) => quoted && (quoted.includes(text) || text.includes(quoted));
  const distinct = new Map(passages.filter((p) => !isQuoted(p)).map((p) => [p.text, p]));
  return distinct.size ? [...distinct.values()] : null;
}

/** The next run reads a value from the quote alone, so one from elsewhere is written out. */
function keptValue(cell) {
  const { passages, asRun, value, valueSpan } = cell;
  if (!passages.length || passages !== asRun.passages) return null;
  const isQuoted = valueSpan && overlaps(passages[0], { start: valueSpan[0], end: valueSpan[1] });
  const typedBefore = asRun.corrected ? givenFor(cell).at(-1)?.value : null;
  return typedBefore ?? (isQuoted ? null : value);
}

function correctionOf(cell) {
  const { verdict, span, value, note, reviewer } = editOf(cell);
  const quote = span && cell.passages[0];
  return {
    format: data.correctionsFormat,
    document: cell.doc.id,
    digest: cell.doc.digest,
    topic: cell.row.label,
    verdict,
    quote: quote && exactTextOf(quote),
    heading: quote?.heading,
    start: quote && codePointsBefore(quote),
    rejected: rejectedFor(cell, quote),
    value: value ?? keptValue(cell),
    note,
    reviewer,
  };
}

function correctionsFile() {
  const edited = [...entries]
    .filter(([, { edit }]) => edit?.verdict)
    .map(([key]) => cellsByKey.get(key));
  const replaced = new Set(edited.flat().flatMap(givenFor));
  const corrections = [
    ...data.corrections.filter((given) => !replaced.has(given)),
    ...edited.map(([cell]) => correctionOf(cell)),
  ];
  const withoutNulls = (_, value) => value ?? undefined;
  return corrections.map((correction) => `${JSON.stringify(correction, withoutNulls)}\n`).join("");
}

function saveCorrections(name) {
  for (const [key, entry] of entries) {
    if (!isUnsaved(entry) || (entry.edit && !entry.edit.verdict)) continue;
    // A name that was typed last still signs the work.
    const edit = entry.edit && { ...entry.edit, reviewer: entry.edit.reviewer ?? name };
    storeEntry(key, { edit, saved: edit });
  }
  const href = URL.createObjectURL(new Blob([correctionsFile()], { type: "application/jsonl" }));
  el("a", { href, download: "corrections.jsonl" }).click();
}
