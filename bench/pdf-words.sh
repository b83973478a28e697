#!/usr/bin/env bash
# How many of pdftotext's words Conch finds in ten PDFs from Debian's packages,
# which are downloaded and not installed. One is Japanese, and those of Rcpp
# have two columns.
source "$(dirname "$0")/lib.sh"
need apt-get dpkg pdftotext python3

export XDG_CACHE_HOME=$WORK/cache
mkdir -p "$WORK/debian"
cd "$WORK/debian"
for package in maint-guide-ja debian-reference-de developers-reference debian-policy gnuplot-doc asymptote-doc r-cran-rcpp r-cran-rcpparmadillo; do
	[ -d "$package" ] || { apt-get -qq download "$package"; dpkg -x "$package"_*.deb "$package"; }
done
find . -name '*.pdf.gz' -type f -exec gunzip -f {} +

files=()
for name in maint-guide.ja debian-reference.de developers-reference fhs-3.0 gnuplot asy-latex \
	Rcpp-introduction Rcpp-attributes Rcpp-libraries RcppArmadillo-intro; do
	files+=("$(find . -type f -name "$name.pdf" -print -quit)")
done
python3 "$REPO/bench/pdf-words.py" "$CONCH" "${files[@]}"
