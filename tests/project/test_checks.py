from dataclasses import replace

import pytest

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.corpus.inflections import Headwords, dictionary_forms
from explorer.engine.corpus.inline_codes import misplaced_code, without_codes
from explorer.engine.steps import Remark, drain
from explorer.project.cleaning.checks import CHECKS, checked, with_edit
from explorer.project.cleaning.original import ORIGINAL
from explorer.project.cleaning.terms import listed_terms
from explorer.project.cleaning.write_back import write_back
from explorer.project.file import open_project, save_project
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Project

XLIFF = '<xliff><file source-language="en" target-language="fr"><body>{}</body></file></xliff>'
UNIT = "<trans-unit{}><source>{}</source><target>{}</target></trans-unit>".format
RULE = "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;"


def imported(path, text):
    path.write_text(text, "utf-8")
    return drain(import_corpus([path], ImportOptions(tokenized=False, keeps_original=True)))


def test_a_project_whose_lines_lack_the_codes_still_writes_back(tmp_path):
    units = [UNIT(' m:locked="true"', "OK", "OK"), UNIT("", 'A <g id="1">cat</g>', 'Un <g id="1">chien</g>')]
    found = imported(tmp_path / "a.xlf", XLIFF.format("".join([*units, UNIT("", "Go<x/>now", "Non")])))
    earlier = drain(tokenize_corpus(["OK", "A cat", "Go now"], ["OK", "Un chien", "Non"]))
    original = replace(found.original, rows=found.original.rows[[0, 0, 1]] + [0, 1, 1])
    project = with_edit(Project(earlier, {ORIGINAL: original}), 1, "A cat", "Un chat")
    records = []
    assert drain(write_back(project, [0, 2], [tmp_path / "clean.xlf"]), records.append) == [2]
    assert (tmp_path / "clean.xlf").read_text("utf-8") == XLIFF.format("".join(units)).replace(
        "chien", "chat"
    )
    assert ["(pair 2)" in each.message for each in records if isinstance(each, Remark)] == [True]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("<x3/><g2>b</g2> <g1>a</g1>", ""),
        ("a", ""),
        ("<g1>a", "<g1> needs </g1>."),
        ("a</g1>", "</g1> needs <g1>."),
        ("<g1>a<g2>b</g1></g2>", "<g2> must be closed before </g1>."),
        ("<x4/>", "<x4/> is not one of this pair's codes."),
    ],
)
def test_an_edit_s_codes_must_be_the_pair_s_and_nest(line, problem):
    read = "<g1>a</g1> <g2>b</g2><x3/>c"
    assert (misplaced_code(line, [read, ""]), without_codes(read)) == (problem, "a b c")


def test_every_plural_form_is_checked_by_its_own_rule_after_saving(tmp_path):
    forms = 'msgstr[0] "{1}"\nmsgstr[1] "%d б"\nmsgstr[2] "{2}"\n\n'
    entry = ('msgid "One {0}"\nmsgid_plural "%d {0}s"\n' + forms).format
    header = f'msgid ""\nmsgstr "Language: ru\\nPlural-Forms: {RULE}\\n"\n\n'
    entries = entry("cat", "%d а", "%d б"), entry("dog", "а", "%d в"), entry("hen", "%d а", "в")
    found = imported(tmp_path / "a.po", header + "".join(entries))
    drain(save_project(drain(checked(found.corpus, [], found.original)), tmp_path / "saved"))
    assert sorted(drain(drain(open_project(tmp_path / "saved")).build(CHECKS))[CHECKS].faults) == [3, 8]


@pytest.mark.parametrize(
    ("language", "found", "listed"),
    [
        ("de", ("hoses", "Schläuche"), ("hose", "Schlauch")),
        ("de", ("boot process", "Boot-Prozesses"), ("boot process", "Boot-Prozess")),
        ("de", ("remote host", "fernen Rechner"), ("remote host", "ferner Rechner")),
        ("de", ("local store", "lokale Depot"), ("local store", "lokales Depot")),
        ("de", ("new packages", "neuer Pakete"), ("new packages", "neue Pakete")),
        ("uk", ("system", "системи"), ("system", "система")),
        ("fr", ("data", "données"), ("data", "données")),
        ("fr", ("view", "vue"), ("view", "vue")),
        ("fr", ("outputs", "sorties"), ("output", "sortie")),
        ("fr", ("building", "sortie"), ("building", "sortie")),
        ("fr", ("Windows", "Windows"), ("Windows", "Windows")),
    ],
)
def test_a_term_is_listed_in_its_dictionary_form(corpus_of, language, found, listed):
    corpus = corpus_of(("a", "einen fernen Rechner und das Depot"), languages=("en", language))
    assert dictionary_forms([Headwords(corpus.source), Headwords(corpus.target)], *found) == listed


def test_a_language_s_region_does_not_cost_it_its_function_words(corpus_of):
    nouns = [("cat", "katt"), ("dog", "hund"), ("horse", "hest")]
    pairs = [
        (f"{a} because {b} {n}", f"{x} fordi {y} {n}") for a, x in nouns for b, y in nouns for n in (1, 2)
    ]
    bare, regional = (
        drain(listed_terms(Project(corpus_of(*(p[::-1] for p in pairs), languages=(code, "xx"))), 50))
        for code in ("nb", "nb-NO")
    )
    assert (
        bare == regional
        and "katt" in [term.source for term in bare]
        and "fordi" not in [t.source for t in bare]
    )
