"""A session as its page is given it: the documents once, and then the rows that have changed."""

from hashlib import sha256
from secrets import token_hex
from typing import Any

from topicalign.report.grid.live import LivePage
from topicalign.servers.folder import CHECKLIST, CORRECTIONS
from topicalign.servers.workspace.files import form_of
from topicalign.servers.workspace.session import Session


class View:
    def __init__(self, session: Session) -> None:
        self._session, self._run = session, token_hex(4)
        self._edition, self._page = 0, LivePage(())

    def html(self) -> str:
        session = self._session
        with session.lock:
            page, edition = self._current()
        root = session.folder.root
        return page.html(
            root.name,
            has_llm=session.llm is not None,
            files=(CHECKLIST, CORRECTIONS),
            data={"edition": edition, "folder": sha256(bytes(root)).hexdigest()[:16]},
        )

    def changes(self, since: int) -> dict[str, Any]:
        """Every row's name, and the whole of each row that has changed after that version."""
        session = self._session
        with session.lock:
            session.refresh()
            page, edition = self._current()
            rows, ids = list(session.rows.values()), [d.id for d in session.documents]
            changed = [(r.topic, r.row(n, ids)) for n, r in enumerate(rows) if r.version > since]
            problems = [*session.state.problems, *session.failures.values()]
            status = {
                "edition": edition,
                "version": session.version,
                "labels": list(session.rows),
                "tasks": dict(session.tasks),
                "due": sum(len(row.due) for row in rows if not row.is_stopped),
                "stopped": sum(len(row.due) for row in rows if row.is_stopped),
                "open": sum(r.is_open(each.cell) for r in rows for each in r.found.values()),
                "isSuggested": session.state.topics is None and bool(rows),
                "problems": problems + list(dict.fromkeys(r.problem for r in rows if r.problem)),
                "skipped": [[file.path, file.cause] for file in session.contents.skipped],
                "notes": session.notes(),
            }
            if since >= session.version:
                return status
            corrections, given = session.corrections(), session.state.corrections
        update = page.update([row for _, row in changed], corrections, given)
        for (topic, _), packed in zip(changed, update["rows"], strict=True):
            packed["form"] = form_of(topic)
        return status | update

    def _current(self) -> tuple[LivePage, str]:
        session = self._session
        if self._edition != session.edition:
            self._edition, self._page = session.edition, LivePage(session.documents)
        return self._page, f"{self._run}-{self._edition}"
