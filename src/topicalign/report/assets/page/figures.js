// Numbers, dates and amounts. Digits are found in any language; number words, months and units in English.

const wordValues = (words, first, step = 1) =>
  words.split(" ").map((word, at) => [word, first + at * step]);
const CARDINALS = new Map([
  ...wordValues("one two three four five six seven eight nine ten eleven twelve thirteen", 1),
  ...wordValues("fourteen fifteen sixteen seventeen eighteen nineteen", 14),
  ...wordValues("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
]);
const ORDINALS = new Map([
  ...wordValues(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    1,
  ),
  ...wordValues(
    "thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    13,
  ),
  ["thirtieth", 30],
]);

const anyOf = (values) => `(?:${[...values.keys()].join("|")})`;
const MONTH =
  "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\b";
const DAY = "\\d{1,2}(?:st|nd|rd|th)?\\b";
const DIGITS = "\\p{Nd}+(?:[.,:/'’-]\\p{Nd}+)*";
const IN_WORDS = `${anyOf(CARDINALS)}(?:[ -](?:${anyOf(CARDINALS)}|hundred|thousand))*\\b`;
const UNIT =
  "(?:\\s?[%€£$]|[\\s-]+(?:(?:business|working|calendar)\\s+)?" +
  "(?:per\\s?cent|(?:minute|hour|day|week|month|year|dollar|euro|pound|million|billion)s?|[ap]\\.?m|usd|eur|gbp)\\b)";
const FIGURE = new RegExp(
  [
    `\\b(?<date>${MONTH}\\.?\\s+(?:\\d{4}|${DAY}(?:,?\\s+\\d{4})?)|${DAY}\\s+(?:of\\s+)?${MONTH}(?:,?\\s+\\d{4})?)`,
    `(?<currency>\\p{Sc}\\s?|\\b(?:usd|eur|gbp|chf)\\s?)?(?<digits>${DIGITS})(?:st|nd|rd|th)?(?<digitsUnit>${UNIT})?`,
    // A bare "one" is mostly a pronoun, and a bare "third" a party.
    `\\b(?!one\\b(?![ -](?:hundred|thousand)|\\s*\\(|${UNIT}))(?<words>${IN_WORDS})(?:\\s*\\((?<repeated>${DIGITS})\\))?(?<wordsUnit>${UNIT})?`,
    `\\b(?<ordinal>(?:twenty-|thirty-)?${anyOf(ORDINALS)})(?=\\s+(?:day|of\\s+(?:the|each|every)\\s+month)\\b)`,
  ].join("|"),
  "giu",
);

/** The figures of a cell. Those with the same meaning, as "thirty days" and "30 days", share a key. */
function figuresOf(cell) {
  const { text } = cell.doc;
  const isClauseNumber = ({ start, end, match }) =>
    /^\d{1,2}(\.\d{1,2})*$/.test(match[0]) &&
    /(^|\n|\b(section|article|clause)s?\s)[ \t#*(§]*$/i.test(
      text.slice(Math.max(0, start - 12), start),
    ) &&
    /^([.)]|\s+\p{Lu})/u.test(text.slice(end, end + 4));
  return cell.passages
    .flatMap((passage) => matchesIn(text, passage, FIGURE))
    .filter((figure) => !isClauseNumber(figure))
    .map((figure) => ({ ...figure, key: meaningOf(figure.match.groups) }));
}

function meaningOf({
  date,
  currency = "",
  digits,
  digitsUnit,
  words,
  repeated,
  wordsUnit,
  ordinal,
}) {
  if (date) {
    const month = date.match(new RegExp(MONTH, "i"))[0].slice(0, 3).toLowerCase();
    return [month, ...date.match(/\d+/g).map(Number)].join(" ");
  }
  const value = digits?.replace(/,(?=\d{3}\b)|\.00$/g, "") ?? valueOfWords(words ?? ordinal);
  const unit = (digitsUnit ?? wordsUnit ?? "")
    .toLowerCase()
    .replace(/[\s.-]|s$/g, "")
    .replace("percent", "%");
  const contradiction = repeated && repeated !== String(value) ? `(${repeated})` : "";
  return `${currency.trim().toLowerCase()}${value}${contradiction}${unit}`;
}

function valueOfWords(words) {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[ -]/)) {
    if (word === "thousand") [total, group] = [total + group * 1000, 0];
    else if (word === "hundred") group *= 100;
    else group += CARDINALS.get(word) ?? ORDINALS.get(word);
  }
  return total + group;
}

/** Marks for those of `figures` that one of the `others`, each a list of figures, lacks. */
function figureMarks(figures, others) {
  const keys = others.map((other) => new Set(other.map((figure) => figure.key)));
  return marksOf(
    figures.filter((figure) => keys.some((known) => !known.has(figure.key))),
    "b.figure",
  );
}
