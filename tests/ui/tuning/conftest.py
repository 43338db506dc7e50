from tests.ui.em.conftest import open_unpainted  # noqa: F401
