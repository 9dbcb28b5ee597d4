import json
import os
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from grammarlang.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=3000)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--accept", action="store_true", help="rewrite the expected messages in tests/bad")


@pytest.fixture
def shared():
    """The folder of other people's data, which is not part of the project."""
    if not (folder := os.environ.get("GRAMMARLANG_SHARED")):
        pytest.skip("GRAMMARLANG_SHARED is not set")
    return Path(folder)


class Desk:
    """An empty folder to write files and run commands in."""

    def write(self, name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        return path

    def __call__(self, *arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def json(self, *arguments):
        result = self(*arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    def run(self, grammar, *options):
        return self.json("run", self.write("grammar.phon", grammar), *options)

    def refuses(self, *arguments):
        result = self(*arguments)
        assert result.exit_code == 2, result.output
        assert not result.stdout
        return result.stderr


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk()
