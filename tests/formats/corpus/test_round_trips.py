"""Whatever is written in a format, by a writer that is not ours, is read back."""

import bz2
import csv
import gzip
import io
import lzma
import unicodedata
from xml.etree import ElementTree

from babel.messages import Catalog
from babel.messages.pofile import write_po
from hypothesis import given
from hypothesis import strategies as st

from explorer.formats.corpus.writing import tsv_lines

words = st.text("abcéßя語ש\"',;|&<>=\\#.\u00a0\u2028\x85😀", min_size=1, max_size=6).filter(
    lambda word: word.strip() and "|||" not in word and not word.startswith("'=")
)
sentences = st.lists(words, min_size=1, max_size=4).map(" ".join)
corpora = st.lists(st.tuples(sentences, sentences), min_size=1, max_size=6)
savings = st.tuples(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from([bytes, gzip.compress, bz2.compress, lambda data: lzma.compress(data, preset=0)]),
)


def saved(text, saving):
    encoding, newline, form, pack = saving
    return pack(unicodedata.normalize(form, text).replace("\n", newline).encode(encoding))


def as_csv(pairs, delimiter, quoting):
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows([("en", "fr"), *pairs])
    return text.getvalue()


def as_tmx(pairs):
    root = ElementTree.Element("tmx")
    for pair in pairs:
        unit = ElementTree.SubElement(root, "tu")
        for language, text in zip(("en", "fr"), pair, strict=True):
            ElementTree.SubElement(ElementTree.SubElement(unit, "tuv", lang=language), "seg").text = text
    return ElementTree.tostring(root, "unicode")


def as_xliff(pairs):
    root = ElementTree.Element("xliff")
    for pair in pairs:
        unit = ElementTree.SubElement(root, "trans-unit")
        for tag, text in zip(("source", "target"), pair, strict=True):
            ElementTree.SubElement(unit, tag).text = text
    return ElementTree.tostring(root).decode()


def as_po(pairs):
    catalog, data = Catalog("fr"), io.BytesIO()
    for number, (source, target) in enumerate(pairs):
        catalog.add(source, target, context=str(number))
    write_po(data, catalog, width=20)
    return data.getvalue().decode()


@given(
    corpora, savings, savings, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
)
def test_every_format(read, pairs, saving, other, delimiter, quoting):
    source, target = ("\n".join(side) for side in zip(*pairs, strict=True))
    assert read({"a": saved(source, saving), "b": saved(target + "\n", other)}) == pairs
    assert read({"a": saved("".join(f"{a} ||| {b}\n" for a, b in pairs), saving)}) == pairs
    assert read({"a.csv": saved(as_csv(pairs, delimiter, quoting), saving)}) == pairs
    assert read({"a": saved(as_tmx(pairs), saving)}) == pairs
    assert read({"a": saved(as_xliff(pairs), saving)}) == pairs
    assert read({"a": saved(as_po(pairs), saving)}) == pairs
    pairs = [*pairs, ('Say "yes"', "Dis oui")]  # No spreadsheet leaves such a cell unquoted.
    assert read({"a": saved("".join(f"{a}\t{b}\n" for a, b in pairs), saving)}) == pairs


def test_a_sentence_that_looks_like_a_formula_is_guarded_and_reads_back(read, corpus_of):
    pairs = [("a cat", "un chat"), ("=SUM(A1) adds", "=SOMME(A1) ajoute"), ("'-x' is set", "-x est mis")]
    lines = list(tsv_lines(corpus_of(*pairs, languages=("en", "fr"))))
    assert not any(cell.strip('"').startswith(("=", "-")) for line in lines for cell in line.split("\t"))
    assert read({"a.tsv": "\n".join(lines)}) == pairs
