import pytest


@pytest.fixture(scope="session")
def shared_tables(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(autouse=True)
def scratch(shared_tables, tmp_path, monkeypatch):
    monkeypatch.setenv("FOREGONE_TABLES", str(shared_tables))
    monkeypatch.chdir(tmp_path)
