import os
from pathlib import Path

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"
pytest.register_assert_rewrite("support", "driver")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's own journals or preferences."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TREEWRIGHT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    if not Path(os.environ.get("TREEWRIGHT_DATA", ""), "ud").is_dir():
        pytest.skip("needs real treebanks: set TREEWRIGHT_DATA (see docs/development.md)")
    return Path(os.environ["TREEWRIGHT_DATA"]).resolve()
