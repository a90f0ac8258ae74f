import os

import pytest

from kills import kill_many


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_few_kills_lose_nothing(tmp_path):
    assert len(kill_many(tmp_path, 6)) == 6
