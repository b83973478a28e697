#!/usr/bin/env python3
"""Compare the words that Conch finds in old Office files with those that it finds
in LibreOffice's conversions of them.

usage: legacy-words.py CONCH ORIGINALS CONVERSIONS

The conversion of ORIGINALS/a.xls is CONVERSIONS/xls/a.xlsx. A file without one is
not counted. A word is a run of letters and digits, so 12.5, 10:30 and 2026-03-04
are one word each. Markdown's marks, the addresses of links, the descriptions of
pictures and embedded files are set aside.

A file agrees if neither side has more than 1% of words that the other lacks. One
that Conch can't read to its end never agrees. Each file that doesn't agree is listed
with its most frequent extra (+) and missing (-) words, and with Conch's notes. The
exit status is 1 if under 97% agree.
"""
import collections
import os
import re
import subprocess
import sys

MODERN = {"doc": "docx", "dot": "docx", "rtf": "docx", "xls": "xlsx", "xlt": "xlsx", "xlsb": "xlsx", "ppt": "pptx"}
SET_ASIDE = re.compile(r"\[Picture[^\n]*?\]|\]\([^)\n]*\)|</?su[bp]>|\*|~~|\[\^\w+\]|\[|\u00ad")
WORD = re.compile(r"\w+(?:[.:-]\d+)*")
UNREAD = re.compile(r"damaged or incomplete|needs a password|can't be read|past the limit")
TOLERANCE = 0.01
GOAL = 0.97


def read(conch, path):
    """Return the words of a file, and the notes on it."""
    folder, name = os.path.split(path)
    run = subprocess.run([conch, "read", "--no-redact", "./" + name], cwd=folder, capture_output=True)
    text = re.split(rf"(?m)^--- {re.escape(name)}/.* ---$", run.stdout.decode(errors="replace"))[0]
    words = WORD.findall(SET_ASIDE.sub("", text).replace("<br>", " "))
    notes = re.findall(rf"(?m)^conch: {re.escape(name)}: (.*)", run.stderr.decode(errors="replace"))
    return collections.Counter(words), " ".join(notes)


def commonest(words):
    return " ".join(f"{word[:20]}×{count}" for word, count in words.most_common(6))


def main():
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    conch, originals, conversions = sys.argv[1:]
    counts = collections.defaultdict(collections.Counter)
    for name in sorted(os.listdir(originals)):
        stem, _, extension = name.rpartition(".")
        extension = extension.lower()
        conversion = os.path.join(conversions, extension, f"{stem}.{MODERN.get(extension)}")
        if not os.path.exists(conversion):
            continue
        old, notes = read(conch, os.path.join(originals, name))
        new, _ = read(conch, conversion)
        extra, missing = old - new, new - old
        size = max(old.total(), new.total(), 1)
        share = 1 if UNREAD.search(notes) else max(extra.total(), missing.total()) / size
        for row in counts[extension], counts["all"]:
            row.update(files=1, agree=share <= TOLERANCE, exactly=share == 0)
        if share > TOLERANCE:
            print(f"{name}: {share:.1%} of {size}  + {commonest(extra)}  - {commonest(missing)}  {notes[:100]}")

    total = counts.pop("all", None)
    if not total:
        sys.exit(f"{conversions} has no conversions")
    print(f"{'':6}{'files':>7}{'agree':>15}{'exactly':>9}")
    for extension, row in [*sorted(counts.items()), ("all", total)]:
        print(f"{extension:6}{row['files']:7}{row['agree']:7}{row['agree'] / row['files']:8.1%}{row['exactly']:9}")
    sys.exit(total["agree"] < GOAL * total["files"])


main()
