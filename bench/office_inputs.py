"""Writes the inputs of office.sh into the folder that is named, unless they are there."""

import datetime
import os
import random
import sys

import docx
import xlsxwriter

WORDS = "order invoice delivery north south quarter total late paid open review draft Köln contract price".split()


def sentence(n):
    return " ".join(random.choices(WORDS, k=n))


def workbook(path, rows, columns):
    # Like Excel, XlsxWriter puts text into a table of shared strings.
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        day, moment, money, share = (book.add_format({"num_format": f}) for f in (14, 22, "#,##0.00", "0.0%"))
        start = datetime.datetime(2020, 1, 1)
        kinds = [
            lambda r: (start + datetime.timedelta(days=r % 2000), day),
            lambda r: (f"A-{r:07}",),
            lambda r: (random.randrange(1000),),
            lambda r: (random.random() * 9000, money),
            lambda r: (random.choice(WORDS),),
            lambda r: (random.random(), share),
            lambda r: (start + datetime.timedelta(minutes=7 * r), moment),
            lambda r: (sentence(5),),
        ]
        for r in range(rows):
            for c in range(columns):
                sheet.write(r, c, *kinds[c % len(kinds)](r))


def document(path, paragraphs):
    doc = docx.Document()
    last = doc.add_paragraph()
    heading, bullet = doc.styles["Heading 1"], doc.styles["List Bullet"]
    for i in range(paragraphs):
        if i % 50 == 0:
            last.insert_paragraph_before(sentence(4), heading)
        elif i % 10 == 1:
            last.insert_paragraph_before(sentence(10), bullet)
        else:
            p = last.insert_paragraph_before(sentence(25) + " ")
            p.add_run(sentence(3)).bold = True
            p.add_run(" " + sentence(25) + ".")
    doc.save(path)


for name, write, *size in [
    ("rows.xlsx", workbook, 50_000, 8),
    ("rows-10x.xlsx", workbook, 500_000, 8),
    ("wide.xlsx", workbook, 400, 1_000),
    ("text.docx", document, 2_000),
    ("text-10x.docx", document, 20_000),
]:
    path = os.path.join(sys.argv[1], name)
    if not os.path.exists(path):
        random.seed(1)
        write(path + ".part", *size)
        os.rename(path + ".part", path)
