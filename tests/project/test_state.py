import pytest

from explorer.engine.steps import Progress, drain
from explorer.project.state import Input, Project, Stage, Status

A, B = Input("a", int, 1), Input("b", int, 10)


def double(project):
    yield Progress("Doubling", 0.5)
    return 2 * project[A]


def add(project):
    yield Progress("Adding", 0.5)
    return project[DOUBLE] + project[B]


DOUBLE = Stage("double", int, "double", lambda _: (A,), double)
SUM = Stage("sum", int, "sum", lambda _: (DOUBLE, B), add)


@pytest.fixture
def built(corpus_of):
    return drain(Project(corpus_of(("a", "b"))).build(SUM))


def test_building_a_stage_builds_what_it_needs(built):
    assert (built[DOUBLE], built[SUM]) == (2, 12)
    assert Project(built.corpus).status(SUM) is Status.NOT_BUILT


def test_a_change_outdates_only_what_follows_it(built):
    assert built.with_input(B, 20).to_build(SUM) == [SUM]
    assert built.with_input(A, 2).to_build(SUM) == [DOUBLE, SUM]
    assert drain(built.with_input(A, 2).build(SUM))[SUM] == 14


def test_changing_an_input_back_makes_its_stages_current_again(built):
    assert built.with_input(A, 2).with_input(A, 1).status(SUM) is Status.READY


def test_a_product_of_an_older_snapshot_arrives_out_of_date(built):
    assert built.with_input(A, 5).with_built(built.built(DOUBLE, 2)).status(DOUBLE) is Status.OUT_OF_DATE
