"""A phrase pair is drawn as a box on a sentence pair, and its scores are worked out on that very pair."""

from dataclasses import dataclass, replace
from math import prod
from typing import NamedTuple

import numpy as np

from explorer.engine.arrays import Float32, Int64
from explorer.engine.corpus.corpus import Corpus
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.phrases.boxes import Phrase, PhraseBox, PhrasePair
from explorer.engine.phrases.browsing.confidence import (
    DOUBT,
    confidence,
    count_held,
    held_words,
    holding_links,
)
from explorer.engine.phrases.browsing.examples import telling_phrases
from explorer.engine.phrases.browsing.verdict import find_occurrences, objections_to
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.phrases.concordance import Occurrence
from explorer.engine.phrases.confident import ConfidentLinks, LinkSource, LinkSources
from explorer.engine.phrases.lexical import LexicalFactor, lexical_factors
from explorer.engine.phrases.table import LEX_SOURCE, LEX_TARGET, P_SOURCE, P_TARGET, PhraseTable
from explorer.engine.steps import Steps
from explorer.project.alignment.links import LINKS
from explorer.project.phrases import CONFIDENT_LINKS, LINK_SOURCES
from explorer.project.state import Project
from explorer.ui.phrases.models import MODELS, PhraseModel, source_marks, written
from explorer.ui.pictures.matrix import Box, Cell, Marks, Matrix, Shape, sentences_of
from explorer.ui.pictures.numbers import counted, number
from explorer.ui.pictures.words import Row

_MOST_RIVALS = 50  # from each table


@dataclass(frozen=True, eq=False)
class TableLinks:
    """A table, with the links that its boxes keep to and those that its confidences come from."""

    table: PhraseTable
    own: TokenLinks
    confident: ConfidentLinks
    holding: TokenLinks


def table_links(project: Project, model: PhraseModel, sources: LinkSources) -> Steps[TableLinks]:
    table = model.table(project)
    assert table is not None
    own = table.corpus.links if table.corpus else model.links(project)
    confident = project[CONFIDENT_LINKS]
    if sources != project[LINK_SOURCES]:
        confident = yield from CONFIDENT_LINKS.build(project.with_input(LINK_SOURCES, sources))
    holding = holding_links(confident.tokens, project[LINKS].links)
    return TableLinks(table, TokenLinks.of(project.corpus.classes, own), confident, holding)


def score_titles(corpus: Corpus) -> dict[int, str]:
    """Names a table's scores, by their columns."""
    source, target = corpus_names(corpus)
    forward, reverse = f"{target} given {source}", f"{source} given {target}"
    by_word = {LEX_TARGET: f"{forward}, word by word", LEX_SOURCE: f"{reverse}, word by word"}
    return {P_TARGET: forward, P_SOURCE: reverse} | by_word


class Rivals(NamedTuple):
    """The translations of a source phrase, in each current table that has it."""

    targets: list[Phrase]
    own: int | None  # which of them is on show
    chances: dict[str, list[float | None]]  # by table, the probability of each
    comparison: list[Row]  # all the scores of that one


@dataclass(frozen=True, eq=False)
class BoxScene:
    pair: int
    phrases: PhrasePair | None
    found: Int64  # (occurrences, 5) pair, source start and stop, target start and stop
    matrix: Matrix
    first_link: Cell | None  # in a box
    scores: list[Row]
    rivals: Rivals
    caption: str

    def occurrence(self, row: int) -> Occurrence:
        pair, a, b, c, d = self.found[row].tolist()
        return Occurrence(pair, (range(a, b),), (range(c, d),))


def box_scene(
    project: Project,
    model: PhraseModel,
    links: TableLinks,
    confidences: Float32 | None,
    least: float,
    phrases: PhrasePair | None,
    pair: int,
    box: PhraseBox | None,
    seeks: bool,
) -> BoxScene:
    """Shows a box, or else some phrases, or else a good example. If it `seeks`, it goes to their boxes."""
    table, found = links.table, np.zeros((0, 5), np.int64)
    phrases, entry = phrases or telling_phrases(table, links.own.linked_pair(pair)), None
    if phrases:
        entry, found = table.find(*phrases), find_occurrences(links.own, links.confident.used, phrases)
    best = table.examples[entry].tolist() if entry is not None and table.has_examples else None
    if seeks and pair not in found[:, 0]:
        pair = best[0] if best else int(found[0, 0]) if len(found) else pair
    words = links.own.linked_pair(pair)
    spans = [box] if box else [PhraseBox.of(*edges) for edges in found[found[:, 0] == pair, 1:].tolist()]
    if not spans and phrases and best and best[0] == pair:  # It keeps to no links.
        spans = [PhraseBox.of(best[1], best[1] + len(phrases[0]), best[2], best[2] + len(phrases[1]))]

    marks, boxes = _link_marks(project, links, confidences, least, pair), [Box(*each) for each in spans]
    linked = sorted(cell for each in marks for cell in each.cells)
    first_link = next(((i, j) for b in spans for i, j in linked if i in b.source and j in b.target), None)
    tied = "have confident links" if model.has_em else "are linked"
    caption = f"The words in a box {tied} only to each other, so they form a phrase pair. Drag any box."
    rules, drawn = model.constraints(project), spans[0] if spans else None
    objections = objections_to(drawn, words, rules, model.frequencies(project)) if drawn else []
    leaving = drawn.links_leaving(words.links) if drawn else []
    if objections:
        boxes[0] = replace(boxes[0], color="loss", dashed=True)
        marks.append(Marks("", leaving if rules.linked else [], Shape.FRAME, "loss"))
        caption = f"This box is refused. {objections[0]}"
    matrix = Matrix(*sentences_of(project.corpus, pair), marks=[m for m in marks if m.cells], boxes=boxes)

    scores = []
    if phrases:
        verdict = " ".join(["Refused here." if objections else "Allowed.", *objections])
        scores = [Row([written(phrases)], verdict if drawn else "It has no box in this sentence pair.")]
        if entry is None:
            is_dropped = model.has_em and drawn is not None and not objections
            scores.append(Row(["In the table", "no"], "EM gave it next to no count." * is_dropped))
        else:
            inside = drawn.links_inside(words.links) if drawn and not leaving else []
            scores.append(_confidence(links.holding, found, drawn, pair))
            scores += _scores(project, model, table, entry, inside)
    rivals = _rivals(project, model, phrases) if phrases else Rivals([], None, {}, [])
    return BoxScene(pair, phrases, found, matrix, first_link, scores, rivals, caption)


def _link_marks(
    project: Project, links: TableLinks, confidences: Float32 | None, least: float, pair: int
) -> list[Marks]:
    """Marks each link as confident if it holds a word, and the smallest pair around it reaches `least`."""
    words, sources, passing = links.holding.linked_pair(pair), links.confident.of_pair(pair), {}
    for i, j in words.links:
        rows, columns = zip(*(link for link in words.links if link[0] == i or link[1] == j), strict=True)
        box = PhraseBox.of(min(rows), max(rows) + 1, min(columns), max(columns) + 1)
        entry = links.table.find(*box.phrases(words))
        if (0 if entry is None or confidences is None else confidences[entry]) >= np.float32(least):
            passing[i, j] = sources.get((i, j), LinkSource(0))
    others = {*project[LINKS].links[pair], *links.own.links[pair], *words.links} - passing.keys()
    weaker = Marks("Weaker link of the same word", passing.keys() - sources.keys(), Shape.DIAMOND, "muted")
    return [*source_marks(passing), weaker, Marks("Not confident", others, Shape.CROSS, "muted")]


def _confidence(holding: TokenLinks, found: Int64, box: PhraseBox | None, pair: int) -> Row:
    corners = [side.text.offsets[found[:, 0]] for side in (holding.source, holding.target)]
    boxes = (found[:, 1:] + np.column_stack(corners).repeat(2, axis=1)).astype(np.int32)
    held, words = int(count_held(boxes, holding).sum()), int((boxes[:, 1::2] - boxes[:, ::2]).sum())
    note = f"= {held:,} ÷ ({words:,} + {DOUBT} for doubt)\nConfident links hold {held:,} of the {words:,} "
    note += f"words in its {counted(len(found), 'occurrence')}"
    note += f", and {held_words(box, holding.links[pair])} of the {box.words} in this box." if box else "."
    if box and box.links_leaving(holding.links[pair]):
        note += " A word that is also linked outside the box is not held."
    return Row(["Confidence", number(float(confidence(held, words)), 3)], note, key="confidence")


def _scores(
    project: Project, model: PhraseModel, table: PhraseTable, entry: int, inside: list[Cell]
) -> list[Row]:
    """Works a lexical weight out only from the links `inside` the box that is drawn."""
    count, scores = round(float(table.counts[entry]), 4), table.scores[entry].tolist()
    titles = score_titles(project.corpus)
    rows = [Row(["Count", number(count)], model.counting, key="count")] if count else []
    for column, side, term in ((P_TARGET, 0, "forward"), (P_SOURCE, 1, "reverse")):
        total = round(float((table.target_counts if side else table.source_counts)[entry]), 4)
        note = f"= {number(count, digits=4)} ÷ {number(total, digits=4)}" * (table.has_examples and count > 0)
        rows.append(Row([titles[column], number(scores[column])], note, key=term))
    for column, side in ((LEX_TARGET, 1), (LEX_SOURCE, 0)):
        value, note = scores[column], ""
        if table.lexical and table.corpus and inside:
            factors = lexical_factors(table.word_weight, side, table.words(entry), inside)
            value, note = prod(each.value for each in factors), _product(factors)
        if table.lexical and table.has_examples and (not note or inside != table.links[entry]):
            best = table.examples[entry, 0] + 1
            note += f"\nThe table has {number(scores[column])}, from its best-linked box, in pair {best:,}."
        if table.lexical or table.given:
            rows.append(Row([titles[column], number(value)], note.strip(), key="word by word"))
    return rows


def _product(factors: list[LexicalFactor]) -> str:
    def mean(factor: LexicalFactor) -> str:
        weights = " + ".join(number(count / total) for _, count, total in factor.weights)
        return f"({weights}) ÷ {len(factor.weights)}" if len(factor.weights) > 1 else weights

    terms = [
        f"{factor.word} given {given or 'no link'}: {links:,} ÷ {total:,}"
        for factor in factors
        for given, links, total in factor.weights
    ]
    return "\n".join([f"= {' × '.join(map(mean, factors))}"] * (len(terms) > 1) + terms)


def _rivals(project: Project, model: PhraseModel, phrases: PhrasePair) -> Rivals:
    tables: dict[str, PhraseTable] = {}
    found: dict[Phrase, None] = {}
    for each in dict.fromkeys((model, *MODELS)):
        table, is_current = each.table(project), each is model or not project.to_build(*each.stages)
        if table is not None and is_current and (entries := table.entries_of(phrases[0])):
            tables[each.name.split()[0]] = table
            likeliest = (-table.score(P_TARGET)[entries.start : entries.stop]).argsort(kind="stable")
            found |= {tuple(table.words(entries[n])[1]): None for n in likeliest[:_MOST_RIVALS]}

    def score(table: PhraseTable, target: Phrase, column: int = P_TARGET) -> float | None:
        entry = table.find(phrases[0], target)
        return None if entry is None else float(table.score(column)[entry])

    comparison, targets = [], list(found)
    for column, title in score_titles(project.corpus).items() if tables else ():
        scores = (score(table, phrases[1], column) for table in tables.values())
        comparison.append(Row([title, *("–" if p is None else number(p, digits=2) for p in scores)]))
    chances = {name: [score(table, target) for target in targets] for name, table in tables.items()}
    return Rivals(targets, targets.index(phrases[1]) if phrases[1] in targets else None, chances, comparison)
