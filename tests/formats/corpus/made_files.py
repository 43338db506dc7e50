"""Makes a corpus in each format from rows of (id, English, French), with what else that format can hold."""

import csv
import gzip
import io
import json
import tarfile
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pytest

from explorer.formats.text import VirtualFile


def held(files):
    return [
        VirtualFile.of(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
    ]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def ods(rows):
    """Equal neighbours are one element, as LibreOffice writes them."""

    def runs(items):
        starts = [n for n, item in enumerate(items) if not n or item != items[n - 1]]
        return [(items[a], b - a) for a, b in zip(starts, [*starts[1:], len(items)], strict=True)]

    def cell(text, count):
        value = (
            f' office:value-type="string"><text:p>{escape(text)}</text:p></table:table-cell' if text else "/"
        )
        return f'<table:table-cell table:number-columns-repeated="{count}"{value}>'

    body = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">'
        f"{''.join(cell(*each) for each in runs(row))}</table:table-row>"
        for row, count in runs(rows)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def parquet(records):
    arrow, module = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    module.write_table(arrow.Table.from_pylist(records), data := io.BytesIO())
    return data.getvalue()


def _table(rows):
    return [("key", "English", "French"), *rows]


def _csv(rows):
    csv.writer(text := io.StringIO(), delimiter=";").writerows((f"{k}\nnote", a, b) for k, a, b in rows)
    return f"sep=;\r\nkey;English;French\r\n{text.getvalue()}".encode("utf-8-sig")


def _records(rows):
    return [{"id": key, "translation": {"en": a, "fr": b}} for key, a, b in rows]


def _tmx(rows):
    units = "".join(
        f'\r\n <tu tuid="{key}"><note>é&#x1;</note>'
        f'<tuv xml:lang="EN"><seg>{escape(a)}</seg></tuv>'
        + (f'<tuv xml:lang="fr-FR"><seg>{escape(b)}</seg></tuv>' if b else "")
        + "</tu>"
        for key, a, b in rows
    )
    text = f'\ufeff\n<?xml version="1.0"?><tmx><header srclang="en"/><body>{units}\r\n</body></tmx>'
    return text.encode("utf-16-be")


def _xliff(rows):
    units = "".join(
        f'<trans-unit id="{key}"><source>{escape(a)}</source>'
        + (f'<target><mrk mtype="term">{escape(b)}</mrk></target>' if b else "<target/>" * (n % 2))
        + f'</trans-unit>\n<trans-unit id="{key}x" translate="no"><source>x</source></trans-unit>\n'
        for n, (key, a, b) in enumerate(rows)
    )
    return (
        f'<xliff><file source-language="en" target-language="fr"><body>{units}</body></file></xliff>'.encode()
    )


def _po(rows):
    entries = "".join(
        f'\n#. {key}\nmsgid ""\n{json.dumps(a + chr(10), ensure_ascii=False)}\n'
        f"msgstr {json.dumps(b, ensure_ascii=False)}\n"
        f'\n#, fuzzy\nmsgid "{key}x"\nmsgstr "y"\n\n#~ msgid "{key}y"\n#~ msgstr "z"\n'
        for key, a, b in rows
    )
    header = 'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=ISO-8859-1\\n"\n'
    return (header + entries).encode("latin-1")


def _sides(rows):
    names = "c.en-fr.ids", "c.en-fr.en", "c.en-fr.fr"
    return {name: "".join(f"{row[n]}\n" for row in rows).encode() for n, name in enumerate(names)}


def _lines(form, rows):
    return "".join(form.format(*row) for row in rows).encode()


MAKERS = {
    "tsv": lambda rows: {"c.tsv.gz": gzip.compress(_lines("{}\t{}\t{}\n", _table(rows)))},
    "csv": lambda rows: {"c.csv": _csv(rows)},
    "markdown": lambda rows: {"c.md": b"|key|en|fr|\n|-|-|-|\n" + _lines("| {} | {} | {} |\n", rows)},
    "separated": lambda rows: {"c.txt": _lines("{1} ||| {2}\r\n", rows)},
    "two files": lambda rows: {name: data for name, data in _sides(rows).items() if "ids" not in name},
    "zip": lambda rows: {"c.zip": zipped(_sides(rows))},
    "tar": lambda rows: {"c.tgz": gzip.compress(tarred(_sides(rows)))},
    "json lines": lambda rows: {"c.jsonl": "\n".join(map(json.dumps, _records(rows))).encode()},
    "parquet": lambda rows: {"c.parquet": parquet(_records(rows))},
    "xlsx": lambda rows: {"c.xlsx": xlsx(One=_table(rows))},
    "ods": lambda rows: {"c.ods": ods(_table(rows))},
    "tmx": lambda rows: {"c.tmx": _tmx(rows)},
    "xliff": lambda rows: {"c.xlf": _xliff(rows)},
    "po": lambda rows: {"c.po": _po(rows)},
}
