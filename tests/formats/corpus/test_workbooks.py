import io
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.formatting.rule import FormulaRule
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.pagebreak import Break

from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.corpus.findings import ReadOptions
from explorer.formats.corpus.rewriting import Retyping, survey
from explorer.formats.corpus.workbooks.changes import EXCEL, OPEN_DOCUMENT, RowShift, SheetChanges
from explorer.formats.table import read_sheets
from explorer.formats.text import VirtualFile
from tests.formats.corpus.made_files import ods, xlsx, zipped

ROWS = [("en", "fr"), *((f"cat {n}", f"chat {n}") for n in range(2, 9))]
SHIFT = RowShift({"pairs": [2, 5], "it's": [1]})


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def without(name, data, pairs, edits=()):
    return drain(survey([VirtualFile.of(name, data)], ReadOptions())).kept(pairs, edits)[0]


@pytest.mark.parametrize(
    ("notation", "before", "after"),
    [
        (EXCEL, "A3&$B$6", "A2&$B$4"),
        (EXCEL, "SUM(A2:B5)+SUM(3:6)+SUM(A:A)", "SUM(A2:B3)+SUM(2:4)+SUM(A:A)"),
        (EXCEL, "SUM(Pairs!A2:Pairs!A6)+SUM(A8:A$3)", "SUM(Pairs!A2:Pairs!A4)+SUM(A6:A$2)"),
        (EXCEL, "Other!A6+PAIRS!A6+'It''s'!A6", "Other!A6+PAIRS!A4+'It''s'!A5"),
        (EXCEL, 'LOG10(A5)&"A6"&[1]Pairs!A6&T[A6]&1E6', 'LOG10(#REF!)&"A6"&[1]Pairs!A6&T[A6]&1E6'),
        (
            OPEN_DOCUMENT,
            "of:=[.A3]+[$Other.A6]+SUM([$Pairs.$A$2:.B6])*1.6",
            "of:=[.A2]+[$Other.A6]+SUM([$Pairs.$A$2:.B4])*1.6",
        ),
        (OPEN_DOCUMENT, "Pairs.A3:Pairs.A8 $'It''s'.A2", "Pairs.A2:Pairs.A6 $'It''s'.A1"),
    ],
)
def test_references_follow_their_rows(notation, before, after):
    assert SHIFT.references(before, "Pairs", notation) == after


def test_other_sheets_names_and_rules_follow_and_macros_stay():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Pairs=ROWS, Screen=[["=Pairs!B6"], ["=A1"]])))
    book.defined_names["Last"] = DefinedName("Last", attr_text="Pairs!$A$7:$B$8")
    book["Pairs"].add_data_validation(DataValidation("list", '"a,b"', sqref="C2 C4:C8"))
    book.save(data := io.BytesIO())
    written = without("c.xlsm", zipped(parts(data.getvalue()) | {"xl/vbaProject.bin": b"macros"}), [0, 3])
    book = openpyxl.load_workbook(io.BytesIO(written))
    assert list(book["Screen"].values) == [("=Pairs!B4",), ("=A1",)] and book["Pairs"]["B4"].value == "chat 6"
    assert book.defined_names["Last"].attr_text == "Pairs!$A$5:$B$6"
    assert str(book["Pairs"].data_validations.dataValidation[0].sqref) == "C3:C6"
    assert parts(written)["xl/vbaProject.bin"] == b"macros"
    assert not any(b"chat 2" in part for part in parts(written).values())


def test_a_shared_formula_outlives_its_first_row_and_one_on_a_dropped_cell_keeps_its_value():
    files = parts(
        xlsx(Pairs=[(*ROWS[0], "n"), (*ROWS[1], "=1"), (*ROWS[2], "=2"), (*ROWS[3], "=3"), *ROWS[4:]])
    )
    sheet = files["xl/worksheets/sheet1.xml"].decode().replace("<v></v>", "<v/>").replace("<v />", "<v/>")
    formulas = '<f t="shared" si="0" ref="C2:C3">LEN(A2)</f>', '<f t="shared" si="0"/>', "<f>LEN(B2)</f>"
    for n, formula in enumerate(formulas, 1):
        sheet = sheet.replace(f"<f>{n}</f><v/>", f"{formula}<v>6</v>")
    written = without("c.xlsx", zipped(files | {"xl/worksheets/sheet1.xml": sheet}), [0])
    assert [row[2] for row in openpyxl.load_workbook(io.BytesIO(written)).active.values][1:3] == [
        "=LEN(A2)",
        6,
    ]
    assert openpyxl.load_workbook(io.BytesIO(written), data_only=True).active["C2"].value is None  # not stale


def test_a_rule_outlives_its_first_row():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Pairs=ROWS)))
    book.active.conditional_formatting.add("A2:A8", FormulaRule(formula=["$B2=$B$8"]))
    book.active.add_data_validation(DataValidation("custom", "LEN(B2)<9", sqref="B2 B6:B8"))
    book.active.row_breaks.append(Break(6))
    book.save(data := io.BytesIO())
    sheet = openpyxl.load_workbook(io.BytesIO(without("c.xlsx", data.getvalue(), [0, 3]))).active
    (shading,), (validation,) = sheet.conditional_formatting, sheet.data_validations.dataValidation
    assert (str(shading.sqref), shading.rules[0].formula) == ("A2:A6", ["$B2=$B$6"])
    assert (str(validation.sqref), validation.formula1) == ("B4:B6", "LEN(B4)<9")
    assert sheet.row_breaks.brk[0].id == 4


@pytest.mark.parametrize(("before", "after"), [(2, 2), (5, 4), (7, 5)])
def test_a_rule_follows_its_base_cell_in_ods(before, after):
    rule = (
        '<table:content-validation table:condition="[.B{0}]=[.$B${1}]" table:base-cell-address="One.B{0}"/>'
    )
    files = parts(ods(ROWS))
    content = (
        files["content.xml"].decode().replace("</table:table>", f"</table:table>{rule.format(before, 8)}")
    )
    written = parts(without("c.ods", zipped(files | {"content.xml": content}), [0, 3]))
    assert rule.format(after, 6) in written["content.xml"].decode()


def test_other_sheets_and_names_follow_in_ods():
    files = parts(ods(ROWS))
    more = (
        '<table:table table:name="Two"><table:table-row><table:table-cell table:formula="of:=[$One.B6]"/>'
        '<table:table-cell table:formula="of:=[$One.B2]"/></table:table-row></table:table>'
        "<table:named-expressions>"
        '<table:named-range table:name="L" table:cell-range-address="$One.$A$7:.$B$8"/>'
        "</table:named-expressions>"
    )
    content = files["content.xml"].decode().replace("</table:table>", f"</table:table>{more}")
    written = parts(without("c.ods", zipped(files | {"content.xml": content}), [0, 3]))[
        "content.xml"
    ].decode()
    assert "[$One.B4]" in written and "$One.$A$5:.$B$6" in written and written.count("formula") == 1


def holds(data, text):
    return [name for name, part in parts(data).items() if text.encode() in part]


def test_an_edit_is_written_beside_a_hidden_sheet_too_large_to_read():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(Pairs=ROWS)))
    hidden = book.create_sheet("Hidden")
    hidden.sheet_state, hidden["XFD1048576"] = "hidden", "far"
    book.save(data := io.BytesIO())
    written = without("c.xlsx", data.getvalue(), [0], [Retyping(1, 1, "matou")])
    book = openpyxl.load_workbook(io.BytesIO(written))
    assert list(book["Pairs"].values) == [ROWS[0], ("cat 3", "matou"), *ROWS[3:]]
    assert book["Hidden"]["XFD1048576"].value == "far"


def test_a_chart_keeps_no_copy_of_dropped_or_edited_text():
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet, chart = book.add_worksheet("Pairs"), book.add_chart({"type": "bar"})
        for n, row in enumerate(ROWS):
            sheet.write_row(n, 0, [*row, n or "n"])
        chart.add_series({"categories": "=Pairs!$B$2:$B$8", "values": "=Pairs!$C$2:$C$8"})
        sheet.insert_chart("E1", chart)
    assert "xl/charts/chart1.xml" in holds(data.getvalue(), "chat 2")
    written = without("c.xlsx", data.getvalue(), [0], [Retyping(1, 1, "matou")])
    assert holds(written, "chat 2") == holds(written, "chat 3") == []
    assert holds(written, "Pairs!$B$2:$B$7") == ["xl/charts/chart1.xml"]
    assert parts(without("c.xlsx", data.getvalue(), []))["xl/charts/chart1.xml"].count(b"chat") == 7


def test_a_pivot_table_keeps_no_copy_of_dropped_text():
    def link(files, part, kind, target):
        added = f'<Relationship Id="p" Type="x/{kind}" Target="/{target}"/></Relationships>'
        files[part] = files.get(part, b"<Relationships></Relationships>").decode()
        files[part] = files[part].replace("</Relationships>", added)

    files = parts(
        xlsx(Pairs=[*ROWS, ROWS[2]], Sums=[["Labels"], ["chat 2"], ["chat 3"], ["chat 4"], ["chat 2 Total"]])
    )
    items = '<s v="CHAT 2"/><s v="chat 3"/><s v="chat 4"/>'
    files["cache.xml"] = f'<cache><worksheetSource ref="A1:B9" sheet="Pairs"/>{items}</cache>'
    files["records.xml"] = '<records><r><s v="cat 2"/></r></records>'
    files["pivot.xml"] = '<pivot><location ref="A1:A5"/></pivot>'
    link(files, "xl/_rels/workbook.xml.rels", "pivotCacheDefinition", "cache.xml")
    link(files, "_rels/cache.xml.rels", "pivotCacheRecords", "records.xml")
    link(files, "xl/worksheets/_rels/sheet2.xml.rels", "pivotTable", "pivot.xml")
    written = without("c.xlsx", zipped(files), [0, 1])
    assert holds(written, "at 2") == holds(written, "AT 2") == []
    cache = parts(written)["cache.xml"].decode()
    assert 'refreshOnLoad="1"' in cache and 'ref="A1:B7"' in cache and cache.count("<s ") == 3
    assert "chat 3" in cache  # Another row still has it.
    sums = read_sheets(VirtualFile.of("c.xlsx", written))["Sums"]
    assert sums == [["Labels"], [""], ["chat 3"], ["chat 4"], [""]]


def test_ods_keeps_no_copy_or_picture_of_dropped_text():
    files, cell = parts(ods(ROWS)), '<table:table-cell office:value-type="string"><text:p>chat 2</text:p>'
    table = f'<table:table table:name="{{}}"><table:table-row>{cell}</table:table-cell></table:table-row>'
    pivot = (
        f"{table.format('Sums')}</table:table>"
        '<table:data-pilot-table table:target-range-address="Sums.A1:Sums.B3">'
        '<table:data-pilot-member table:name="chat 2"/></table:data-pilot-table>'
    )
    content = files["content.xml"].decode()
    chart = f'<series values-cell-range-address="One.B2:One.B8"/>{table.format("local-table")}'
    files["content.xml"] = content.replace("</table:table>", f"</table:table>{pivot}")
    files["Object 1/content.xml"] = re.sub("<table:table .*(?=</table:table>)", chart, content)
    files["ObjectReplacements/Object 1"] = files["Thumbnails/thumbnail.png"] = "a picture of chat 2"
    written = without("c.ods", zipped(files), [0])
    assert holds(written, "chat 2") == [] and holds(written, "One.B2:One.B7") == ["Object 1/content.xml"]


def test_filters_links_and_formulas_keep_no_copy_of_dropped_or_edited_text():
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        sheet, screen = book.add_worksheet("Pairs"), book.add_worksheet("Screen")
        for n, row in enumerate(ROWS):
            sheet.write_row(n, 0, row)
        sheet.write_formula("B8", '="chat 2"&" bis"', None, "chat 2 bis")
        sheet.write_url("B3", "internal:Screen!A1", string="chat 3")
        sheet.autofilter("A1:B8")
        sheet.filter_column_list("B", ["chat 2", "chat 3", "chat 4"])
        screen.write_formula("A1", "=UPPER(Pairs!B3)", None, "CHAT 3")
        screen.write_formula("A2", "=CONCAT(Pairs!A:A)", None, "encat 2cat 3")
        screen.write_formula("A3", '=Pairs!A4&"!"', None, "cat 4!")
        screen.write_array_formula("A4:A5", "{=Pairs!B1:B2}", None, "fr")
    files = parts(data.getvalue())
    spilt, typed = '<c r="A5" t="str"><v>chat 2</v></c>', '<c r="B5" t="str"><v>a cat 2 of mine</v></c>'
    screen = re.sub('<c r="A5".*?</c>', spilt + typed, files["xl/worksheets/sheet2.xml"].decode())
    written = without(
        "c.xlsx", zipped(files | {"xl/worksheets/sheet2.xml": screen}), [0], [Retyping(1, 1, "matou")]
    )
    assert holds(written, "chat 3") == holds(written, "CHAT 3") == holds(written, 'chat 2"/') == []
    assert holds(written, '<filter val="chat 4"') and holds(written, "UPPER(Pairs!B2)")
    sheets = read_sheets(VirtualFile.of("c.xlsx", written))
    assert sheets["Pairs"][-1] == ["cat 8", "chat 2 bis"]  # A pair keeps its text, whatever is in it.
    assert [text for row in sheets["Screen"] for text in row if text] == ["cat 4!", "fr", "a cat 2 of mine"]


def test_filters_and_formulas_keep_no_copy_of_dropped_text_in_ods():
    def cell(text, formula="", more=""):
        more += f' table:formula="of:={formula}" office:string-value="{text}"' if formula else ""
        return (
            f'<table:table-cell office:value-type="string"{more}><text:p>{text}</text:p></table:table-cell>'
        )

    array = ' table:number-matrix-rows-spanned="2" table:number-matrix-columns-spanned="1"'
    rows = (
        cell("cat 2cat 3", "CONCAT([$One.A2:.A3])") + cell("fr", "[$One.B1:.B2]", array),
        cell("a cat 2 of mine") + cell("chat 2"),
        cell("cat 3!", "[$One.A3]") + cell("another cat 2"),
    )
    more = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    items = "".join(f'<table:filter-set-item table:value="chat {n}"/>' for n in (2, 3))
    more = f'</table:table><table:table table:name="Two">{more}</table:table>{items}'
    files = parts(ods(ROWS))
    content = files["content.xml"].decode().replace("</table:table>", more)
    written = without("c.ods", zipped(files | {"content.xml": content}), [0])
    assert holds(written, "chat 2") == holds(written, "2cat") == [] and holds(written, 'value="chat 3"')
    left = [text for row in read_sheets(VirtualFile.of("c.ods", written))["Two"] for text in row if text]
    assert left == ["fr", "a cat 2 of mine", "cat 3!", "another cat 2"] and holds(written, "CONCAT")


@given(st.lists(st.text("ab", min_size=1, max_size=7), min_size=1, max_size=6), st.text("abc", max_size=12))
def test_gone_text_is_found_wherever_it_is_quoted(gone, text):
    rows = {(n, n, "Pairs"): None for n in range(1, len(gone) + 1)}
    cut = SheetChanges(None, rows, [])
    cut.values = lambda sheet: [[each] for each in gone]
    assert cut.quotes_gone(text) == any(each == text or (len(each) > 3 and each in text) for each in gone)


def test_a_workbook_with_a_data_model_is_not_changed():
    files, links = parts(xlsx(Pairs=ROWS)), "xl/_rels/workbook.xml.rels"
    link = b'<Relationship Id="p" Type="x/powerPivotData" Target="model/item.data"/></Relationships>'
    files |= {links: files[links].replace(b"</Relationships>", link), "xl/model/item.data": b"chat 2"}
    with pytest.raises(InputError, match=r"Power Pivot.*another format"):
        without("c.xlsx", zipped(files), [0])
    assert holds(without("c.xlsx", zipped(files), []), "chat 8")
