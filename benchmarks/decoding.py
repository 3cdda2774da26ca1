"""How often each detector misreads a file that names no encoding, and whether we then say so.

Run: python benchmarks/decoding.py. Texts in other languages are GTK's and GLib's translations,
and names are from iso-codes, as Debian installs them.
"""

import gettext
import json
import lzma
import random
import warnings
from collections import Counter
from itertools import islice
from pathlib import Path

import chardet
import charset_normalizer
import turbohtml.detect
from corpora import ROOT
from measuring import print_table

from topicalign.documents.decoding import decode

CODE_PAGES = {
    "cp1252": "de fr es pt sv it",
    "cp1250": "pl cs hu",
    "iso8859-2": "pl cs",
    "cp1251": "ru uk",
    "koi8-r": "ru",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar",
    "cp1257": "lt",
    "cp874": "th",
    "cp932": "ja",
    "euc-jp": "ja",
    "gbk": "zh_CN",
    "big5": "zh_TW",
    "cp949": "ko",
}
COUNTRIES = {"cp1252": "FR ES DE PT SE", "cp1250": "PL CZ HU SK", "cp1254": "TR", "cp1257": "LT LV"}
FRAGMENTS = ("Rent: {}", "Deposit: {}", "A fee of {} applies.", "It’s {} at the café.")
FORMS = ("{}", 'id,text\n1,"{}"\n', "<html><body><p>{}</p></body></html>")
DETECTORS = {
    "chardet, as it comes": lambda data: chardet.detect(data, prefer_superset=True)["encoding"],
    "charset-normalizer": lambda data: charset_normalizer.detect(data)["encoding"],
    "chardetng (turbohtml's port)": lambda data: turbohtml.detect.detect(data).codec,
}
seeded = random.Random(27)


def fitting(texts, codec):
    return [x for x in texts if not x.isascii() and x.encode(codec, "ignore").decode(codec) == x]


def translations(language):
    for domain in ("gtk30", "gtk30-properties", "glib20"):
        for source, text in gettext.translation(
            domain, "/usr/share/locale", [language]
        )._catalog.items():
            if len(source) > 50 and "%" not in text:
                yield " ".join(text.split())


def foreign_samples():
    for codec, languages in CODE_PAGES.items():
        for language in languages.split():
            lines = fitting(translations(language), codec)
            for _ in range(20):
                yield "A line, in 21 languages", codec, seeded.choice(lines)
            for _ in range(5):
                yield "30 such lines", codec, "\n".join(seeded.choices(lines, k=30))
            for unicode in ("utf-8", "utf-16", "utf-16-le"):
                text = "\n".join(seeded.choices(lines, k=seeded.choice((1, 30))))
                yield "UTF-8; UTF-16 with or without a mark", unicode, text


def english_samples():
    with lzma.open(ROOT / "training/policies.jsonl.xz", "rt", encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in islice(file, 500, 700)]
    lines = [x for text in texts for x in text.split("\n") if 30 < len(x) < 200 and " the " in x]
    plain = [line for line in lines if line.isascii()]
    for text in fitting((x.encode("cp1252", "ignore").decode("cp1252") for x in texts), "cp1252"):
        yield "Whole policies, in Windows-1252", "cp1252", text
    for _ in range(300):
        amount = f"{seeded.choice('££€¥')}{seeded.randrange(2000)}"
        text = seeded.choice((*FRAGMENTS, None)) or seeded.choice(plain).replace("{", "") + " {}"
        yield (
            "An English line with £, € or ¥",
            "cp1252",
            seeded.choice(FORMS).format(text.replace("{}", amount)),
        )
    places = json.loads(Path("/usr/share/iso-codes/json/iso_3166-2.json").read_bytes())["3166-2"]
    for codec, countries in COUNTRIES.items():
        names = fitting((x["name"] for x in places if x["code"][:2] in countries.split()), codec)
        for _ in range(60):
            text = seeded.choice(plain).replace(" the ", f" the {seeded.choice(names)} ", 1)
            yield "An English line with one foreign name", codec, text


def text_by(detect, data):
    try:
        return data.decode(detect(data)).removeprefix("\ufeff")
    except (UnicodeError, TypeError):
        return None


def our_text(data):
    """And whether the user is told."""
    with warnings.catch_warnings(record=True, action="always") as told:
        try:
            return decode(data, "a.txt"), bool(told)
        except ValueError:
            return None, True


if __name__ == "__main__":
    counts: dict[str, Counter] = {}
    for kind, codec, text in (*foreign_samples(), *english_samples()):
        data, count = text.encode(codec), counts.setdefault(kind, Counter())
        ours, is_told = our_text(data)
        count.update({"Files": 1} | {k: text_by(x, data) != text for k, x in DETECTORS.items()})
        count.update({"Ours": ours != text, "Ours, with no message": ours != text and not is_told})
    rows = [(kind, *map(int, count.values())) for kind, count in counts.items()]
    print_table(("Text", *count), rows)
