import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    """Runs one of the programs, and returns its JSON."""

    def run(*words):
        said = subprocess.run([*map(str, words), "--json"], check=True, stdout=subprocess.PIPE)
        return json.loads(said.stdout)

    return run


@pytest.fixture
def gymnasium():
    return pytest.importorskip("gymnasium", reason="gymnasium is absent")


def pytest_terminal_summary(terminalreporter):
    """Names each test as tests/run counts them."""
    marks = {"passed": "      OK", "skipped": " SKIPPED", "failed": " FAILED ", "error": " FAILED "}
    for outcome, mark in marks.items():
        for report in terminalreporter.stats.get(outcome, []):
            if outcome == "skipped":
                terminalreporter.line(
                    f"[  BECAUSE ] {report.longrepr[2].removeprefix('Skipped: ')}"
                )
            terminalreporter.line(f"[ {mark} ] {report.nodeid.replace(' ', '_')}")
