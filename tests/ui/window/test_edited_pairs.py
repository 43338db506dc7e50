from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT, EXCLUDED
from explorer.project.state import Project
from explorer.project.tuning import DEVELOPMENT, TUNING, tune_project
from explorer.ui.alignment.state import retype


def test_a_rebuild_trains_on_the_edit_and_can_be_undone(launch, corpus_of):
    corpus = corpus_of(("the key", "le clavir"), ("the cat", "le chat"), ("a cat", "un chat"))
    user = launch(drain(Project(corpus).build(ALIGNMENT)), views=["Alignment"])
    retype(user.session, 0, "the key", "le petit clavier")
    user.wait()
    user.keys("Ctrl+R")
    assert user.project[ALIGNMENT].model.vocabularies[1].words == ["le", "petit", "clavier", "chat", "un"]
    assert not user.project[EXCLUDED] and not user.project.out_of_date

    user.keys("Ctrl+Z")
    assert user.project.corpus is corpus and user.project[EXCLUDED] == (0,)
    user.keys("Ctrl+Z")
    assert not user.project[EXCLUDED] and not user.project.out_of_date
    user.keys("Ctrl+Shift+Z")
    user.keys("Ctrl+Shift+Z")
    assert user.project.corpus.target.lines[0] == "le petit clavier" and not user.project.out_of_date


def test_undoing_an_edit_that_trained_leaves_the_tuning_current(launch, corpus_of):
    corpus = corpus_of(("the key", "le clavir"), ("the cat", "le chat"), ("a cat", "un chat"))
    project = drain(tune_project(Project(corpus, {DEVELOPMENT: corpus_of(("a key", "un clavier"))})))
    user = launch(project, views=["Alignment"])
    retype(user.session, 0, "the key", "le clavier")
    user.session.build(ALIGNMENT)
    user.wait()
    user.keys("Ctrl+Z")
    user.keys("Ctrl+Z")
    assert project[TUNING].has_rounds() and not user.project.out_of_date
