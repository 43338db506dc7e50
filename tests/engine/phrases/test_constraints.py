from dataclasses import replace

import numpy as np
from hypothesis import given

from explorer.engine.phrases.boxes import LinkedPair
from explorer.engine.phrases.confident import LinkSource
from explorer.engine.phrases.constraints import Constraints, count_frequencies, rules_for, thin_out
from explorer.engine.phrases.joint.settings import JointSettings
from explorer.engine.phrases.joint.training import recover_parameters
from explorer.engine.steps import drain
from tests.engine.phrases.reference import confident_of, constraints, corpora, stages_of


def test_boxes_thin_out_by_each_constraint_and_link_source():
    sources = {(0, 0): LinkSource.INTERSECTION, (2, 1): LinkSource.DICTIONARY}
    pair, rules = LinkedPair("abc", "xyz", list(sources)), Constraints(max_length=2, min_pair_count=2)
    seen = count_frequencies([pair, LinkedPair("ab", "xy", [(0, 0)])], rules)
    everything, *stages = thin_out(pair, rules_for(pair, rules, seen, sources))
    assert len(everything.boxes) == 6 * 6
    assert [(rule.fault, rule.source, len(boxes)) for rule, boxes in stages] == [
        ("too long", None, 5 * 5),
        ("rare phrase", None, 4 * 4),  # “bc” and “yz” occur once.
        ("no link", None, 6),
        ("link leaves", LinkSource.INTERSECTION, 5),
        ("link leaves", LinkSource.IDENTICAL, 5),
        ("link leaves", LinkSource.DICTIONARY, 3),
        ("link leaves", LinkSource.CORRECTION, 3),
        ("rare pair", None, 3),
    ]
    assert ["-".join(map("".join, box.phrases(pair))) for box in stages[-1].boxes] == ["a-x", "ab-x", "c-y"]


@given(corpora, constraints)
def test_candidates_and_funnel_equal_the_plain_ones(pairs, rules):
    confident, stages = confident_of(pairs), stages_of(pairs, rules)
    parameters = drain(recover_parameters(confident, rules, JointSettings(iterations=0)))[0]
    assert [set(parameters.of_pair(n).log_t) for n in range(len(pairs))] == [set(own[-1]) for own in stages]
    found = parameters.candidates.found
    sizes = [*parameters.candidates.funnel, len(found.boxes)]
    matching = (0, 1, 2, 4, 5) if rules.linked else (0, 1, 2, 2, 3)
    assert sizes == [sum(len(own[stage]) for own in stages) for stage in matching]
    assert len(found) == len({box.phrases(pairs[n]) for n, own in enumerate(stages) for box in own[-1]})


def test_an_excluded_pair_does_not_make_a_phrase_frequent():
    confident = confident_of([("ab", "xy", [(0, 0), (1, 1)]), ("ab", "xy", [])])
    for used, candidates in ((True, 3), (False, 2)):
        links = replace(confident, used=np.array([True, used]))
        parameters = drain(recover_parameters(links, Constraints(), JointSettings(iterations=0)))[0]
        assert len(parameters.of_pair(0).log_t) == candidates
