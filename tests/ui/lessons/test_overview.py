"""`python -m tests.ui.lessons.test_overview` works the overview's sentence out again."""

import json

from explorer.engine.decoding.features import title_of
from explorer.engine.decoding.story import tell
from explorer.engine.phrases.table import P_TARGET
from explorer.engine.steps import drain
from explorer.project.alignment.links import LINKS
from explorer.project.lessons.sample import built_sample
from explorer.project.phrases import JOINT_MODEL
from explorer.project.translation import SWITCHED_OFF, SYSTEM, TRANSLATOR, decoder_of
from explorer.ui.overview import FLOW

PAIR = 69


def flow():
    project = drain(drain(built_sample()).with_input(SYSTEM, "joint").build(TRANSLATOR, LINKS))
    ours = tuple(each.name for each in decoder_of(project).refinements)
    decoder, corpus = decoder_of(project.with_input(SWITCHED_OFF, {"joint": ours})), project.corpus
    source, target = corpus.source, corpus.target
    table, phrases = project[JOINT_MODEL].table, []
    for concept in project[JOINT_MODEL].history[0][PAIR][:-1]:
        spans = zip((source, target), concept.box, strict=True)
        words = [tuple(side.words.words(PAIR)[span.start : span.stop]) for side, span in spans]
        phrases.append([*map(" ".join, words), round(float(table.scores[table.find(*words), P_TARGET]), 2)])
    story = tell(decoder, source.lines[PAIR])
    last = story.steps[-1].scored
    named = sorted(last.weighted, key=lambda name: -abs(last.weighted[name]))[:4]
    return {
        "pairs": [[source.lines[n], target.lines[n]] for n in (PAIR - 1, PAIR, PAIR + 1)],
        "size": len(corpus),
        "source": source.tokens.words(PAIR),
        "target": target.tokens.words(PAIR),
        "links": [list(link) for link in project[LINKS].links[PAIR]],
        "phrases": phrases,
        "steps": [[step.text, round(step.score, 2)] for step in story.steps],
        "weights": [
            [title_of(name), decoder.all_weights[name], round(last.features[name], 2)] for name in named
        ],
    }


def test_the_overview_shows_what_the_engine_makes_of_its_sentence():
    assert json.loads(FLOW.read_text(encoding="utf-8")) == flow()


if __name__ == "__main__":
    lines = (f" {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in flow().items())
    FLOW.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
