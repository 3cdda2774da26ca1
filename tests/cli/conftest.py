import io
import json
from dataclasses import dataclass

import pytest
from samples import FIRE, PETS, RENT

from topicalign.cli import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def assert_fails(self, status, *phrases):
        assert (self.status, self.out) == (status, "")
        (line,) = self.err.splitlines()
        assert line.startswith("error: ")
        for phrase in phrases:
            assert phrase in line


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """Three leases in docs/: all have rent, b lacks pets, and c lacks fire."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE":
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "docs").mkdir()
    sections = {"Rent": RENT, "Pets": PETS, "Fire": FIRE}
    for name, titles in {"a": "Rent Pets Fire", "b": "Fire Rent", "c": "Rent Pets"}.items():
        clauses = (f"## {n}. {t}\n\n{sections[t]}\n\n" for n, t in enumerate(titles.split(), 1))
        (tmp_path / f"docs/{name}.md").write_text("".join(clauses), encoding="utf-8")


@pytest.fixture
def run(capsys, monkeypatch):
    def run(command, *more, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([*command.split(), *more])
        out, err = capsys.readouterr()
        messages = (line for line in err.splitlines(True) if not line.startswith("Compiling"))
        return Outcome(status, out, "".join(messages))

    return run
