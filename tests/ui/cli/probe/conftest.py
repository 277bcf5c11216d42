import json

import pytest

from tests.ui.cli.probe.karts import ALL_PASS
from ui.cli import main


@pytest.fixture
def probe(capsys):
    def run(source, values=None):
        settings = [f"--set={path}={value}" for path, value in (values or {}).items()]
        status = main(["probe", str(getattr(source, "path", source)), *settings, "--json"])
        found = json.loads(capsys.readouterr().out)
        assert status == (0 if found["checks"] == ALL_PASS else 1)
        return found

    return run
