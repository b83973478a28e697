#!/usr/bin/env bash
# Spreadsheets against openpyxl's read-only mode, and Word files against python-docx.
# Needs Debian's python3-openpyxl, python3-xlsxwriter and python3-docx.
# shellcheck source=bench/lib.sh
. "$(dirname "$0")/lib.sh"

python=${PYTHON:-/usr/bin/python3}
need "$python"
mkdir -p "$WORK/office"
"$python" "$REPO/bench/office_inputs.py" "$WORK/office"
cd "$WORK/office"

# The peers only walk the values: they format and print nothing.
cat >cells.py <<'PY'
import sys, openpyxl
for sheet in openpyxl.load_workbook(sys.argv[1], read_only=True, data_only=True):
    for row in sheet.iter_rows(values_only=True):
        pass
PY
cat >paragraphs.py <<'PY'
import sys, docx
for paragraph in docx.Document(sys.argv[1]).paragraphs:
    paragraph.text
PY
whole="conch fence --max-each 0 --max-total 0"

HYPERFINE="--runs 3"
compare "XLSX, 50,000 rows of 8 cells with dates" "$whole rows.xlsx" "$python cells.py rows.xlsx" "conch fence rows.xlsx"
peak "XLSX, 50,000 rows" "$whole rows.xlsx"
compare "XLSX, 400 rows of 1,000 cells" "$whole wide.xlsx" "$python cells.py wide.xlsx"
peak "XLSX, 500,000 rows" "$whole rows-10x.xlsx"
peak "XLSX, 500,000 rows, within the default budget" "conch fence rows-10x.xlsx"

HYPERFINE="--runs 10"
compare "DOCX, 2,000 paragraphs" "$whole text.docx" "$python paragraphs.py text.docx"
compare "DOCX, 20,000 paragraphs" "$whole text-10x.docx" "$python paragraphs.py text-10x.docx"
peak "DOCX, 20,000 paragraphs" "$whole text-10x.docx"
