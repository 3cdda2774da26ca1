import pytest

import topicalign as ta
from topicalign.servers.folder import Folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "served/inner").mkdir(parents=True)
    (tmp_path / "served/inner/a.txt").write_text("Rent is due monthly.")
    (tmp_path / "served-not").mkdir()
    (tmp_path / "served-not/private.txt").write_text("Not for the server.")
    (tmp_path / "served/file.txt").symlink_to("../served-not/private.txt")
    (tmp_path / "served/way").symlink_to("../served-not")
    (tmp_path / "served/same.txt").symlink_to("inner/a.txt")
    return Folder(tmp_path / "served")


def test_links_are_followed_only_within_the_folder(folder):
    contents = folder.contents()
    assert {d.id for d in contents.documents} == {"inner/a.txt", "same.txt"}
    assert {s.path for s in contents.skipped if "leads out" in s.cause} == {"file.txt", "way"}


@pytest.mark.parametrize("name", ["../served-not/private.txt", "file.txt", "way/new.txt", "a\0"])
def test_a_path_outside_is_refused(folder, name):
    with pytest.raises(ta.TopicAlignError, match="leads out"):
        folder.path(name)


def test_only_new_and_changed_files_are_read(folder):
    first = folder.contents().documents
    (folder.root / "z.txt").write_text("No pets.")
    (folder.root / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    later = folder.contents()
    assert {id(d) for d in first} < {id(d) for d in later.documents}
    assert later.skipped[-1].path == "broken.pdf"
    (folder.root / "z.txt").write_text("Cats are welcome.")
    assert "Cats are welcome." in [d.text for d in folder.contents().documents]


@pytest.mark.filterwarnings("ignore::topicalign.TopicAlignWarning")
def test_a_page_is_read_again_when_a_style_sheet_comes_or_changes(folder):
    (folder.root / "z.html").write_text("<link rel=stylesheet href=a.css><p>Rent.<p id=b>Pets.")
    for name, css, text in [
        ("a.css", "@import 'b.css';", "Rent.\n\nPets."),
        ("b.css", "#b {display: none}", "Rent."),
        ("b.css", "#b {color: red}", "Rent.\n\nPets."),
    ]:
        (folder.root / name).write_text(css)
        assert folder.contents().documents[-1].text == text


def test_a_workspaces_own_files_are_no_documents(folder):
    (folder.root / "inner/topicalign-checklist.toml").write_text("[Rent]")
    (folder.root / "inner/topicalign-corrections.jsonl").write_text("{}")
    assert len(ta.read(folder.root / "inner")) == 1
