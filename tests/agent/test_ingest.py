import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hapagent.agent.ingest import ingest, intake, pipeline
from hapagent.errors import HapagentError
from hapagent.knowledge import shelving, staleness
from hapagent.knowledge.document import Document, Page
from hapagent.knowledge.library import Library
from hapagent.store.database import reading as store
from hapagent.store.database import writing

SOUP = "Simmer the onions and the leeks in butter for an hour, then add the stock and salt it to taste."


@pytest.fixture(autouse=True)
def read_paths(monkeypatch):
    """The files that were read. Reading stays in this process, which is quicker and can be patched."""
    paths = []

    def run_here(function, files):
        for path in files:
            paths.append(path.name)
            yield path, function(path)

    monkeypatch.setattr(pipeline, "run_isolated", run_here)
    return paths


def write(name, length=90):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"The airship flies in the stratosphere. The hull length is {length} m.")
    return path


def statuses(*paths, **options):
    return {os.path.relpath(f.path): f.status for f in ingest(paths or ["."], **options).files}


def lengths():
    return {name: table["hull_length"] for name, table in Library().evidence().items()}


def test_an_unchanged_folder_is_not_read_again_not_even_its_rejects(read_paths):
    write("a.txt")
    Path("soup.txt").write_text(SOUP)
    Path("broken.pdf").write_bytes(b"%PDF-1.7 cut short")
    assert statuses() == {"a.txt": "added", "soup.txt": "left out", "broken.pdf": "failed"}
    read_paths.clear()
    assert statuses() == {"a.txt": "unchanged", "soup.txt": "left out", "broken.pdf": "failed"}
    assert read_paths == []


def test_a_changed_file_is_flagged_and_then_replaces_its_earlier_text():
    ingest([write("a.txt", 90)])
    write("a.txt", 75)
    assert "has changed" in Library().find("a").caution
    assert statuses() == {"a.txt": "updated"}
    assert lengths() == {"a.txt": 75}
    assert ["75 m" in passage.text for passage in Library().search("hull")] == [True]


def test_a_file_that_became_unreadable_keeps_its_earlier_text_and_says_so():
    ingest([write("a.txt")])
    Path("a.txt").write_text("\n\n")
    (result,) = ingest(["a.txt"]).files
    assert (result.status, "keeps its earlier text" in result.message) == ("failed", True)
    assert Library().find("a").state == "changed"


def test_a_moved_file_is_followed_without_reading_and_cited_by_its_new_name(read_paths):
    ingest([write("a.txt")])
    Path("a.txt").rename("b.txt")
    assert statuses() == {"b.txt": "moved"}
    assert Library().evidence()["b.txt"].row("hull_length").source.file == "b.txt"
    assert read_paths == ["a.txt"]


def test_files_that_swap_names_keep_their_own_values():
    ingest([write("a.txt", 10), write("b.txt", 20)])
    write("a.txt", 20), write("b.txt", 10)
    ingest(["."])
    assert lengths() == {"a.txt": 20, "b.txt": 10}


def test_a_new_version_can_take_the_place_of_one_that_was_set_aside():
    ingest([write("a.txt", 10)])
    write("a.txt", 20), write("old.txt", 10)
    ingest(["."])
    assert lengths() == {"a.txt": 20, "old.txt": 10}


def test_a_deleted_file_is_named_and_stays_searchable():
    ingest([write("a.txt")])
    Path("a.txt").unlink()
    assert statuses() == {"a.txt": "missing"}
    assert Library().search("hull")[0].file == "a.txt"


def test_a_project_can_be_moved_whole():
    ingest([write("old/papers/a.txt")], workspace="old/.hapagent")
    shutil.move("old", "new")
    assert Library("new/.hapagent").find("a").state == "present"


def test_a_copy_is_held_once_and_files_of_one_name_are_told_apart():
    write("one/a.txt", 10), write("one/copy.txt", 10), write("two/a.txt", 20)
    assert statuses()["one/copy.txt"] == "duplicate"
    assert lengths() == {"a.txt": 10, "two/a.txt": 20}


def test_a_file_that_became_a_copy_of_another_loses_its_old_values():
    ingest([write("a.txt", 10), write("b.txt", 20)])
    ingest([write("b.txt", 10)])
    assert lengths() == {"a.txt": 10}


def test_an_edit_to_an_included_latex_file_updates_its_paper():
    Path("main.tex").write_text(r"\documentclass{article}\begin{document}\input{hull}\end{document}")
    write("hull.tex", 10)
    assert statuses() == {"main.tex": "added", "hull.tex": "skipped"}
    write("hull.tex", 20)
    ingest(["main.tex"])
    assert lengths() == {"main.tex": 20}


def test_odd_files_are_named_and_the_others_go_on():
    write("good.TXT"), write(os.fsdecode(b"caf\xe9.txt"), 20), write(".hidden/secret.txt", 30)
    Path("empty.pdf").touch()
    Path("photo.png").write_bytes(b"\x89PNG")
    os.mkfifo("pipe.txt")
    Path("loop").symlink_to(".")
    assert statuses(".", "absent.pdf") == {
        "good.TXT": "added",
        os.fsdecode(b"caf\xe9.txt"): "added",
        "empty.pdf": "failed",
        "absent.pdf": "failed",
        "photo.png": "skipped",
        "pipe.txt": "skipped",
    }


def test_a_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(pipeline, "MAX_CHARACTERS", 20)
    (result,) = ingest([write("a.txt")]).files
    assert (result.status, "over the limit of 20" in result.message) == ("failed", True)


def test_a_forced_document_survives_a_refresh_by_a_newer_reader(monkeypatch):
    Path("soup.txt").write_text(SOUP)
    assert statuses() == {"soup.txt": "left out"}
    assert statuses(force=True) == {"soup.txt": "added"}
    monkeypatch.setattr(staleness, "code_version", lambda: "a later hapagent")
    assert statuses() == {"soup.txt": "updated"}


def test_installing_ocr_refreshes_only_the_documents_with_unread_pages(monkeypatch):
    def read(path, ocr):
        notes = ("Page 2 is a scan.",) if path.stem == "scan" and not ocr else ()
        return Document(path.name, (Page(1, path.read_text()),), notes=notes)

    monkeypatch.setattr(pipeline, "read_document", read)
    monkeypatch.setattr(intake, "ocr_enabled", lambda: True)
    ingest([write("scan.pdf", 10), write("text.pdf", 20)], ocr=False)
    assert statuses(write("new.txt", 30)) == {"new.txt": "added"}  # which does not wait for the others' OCR
    assert statuses("scan.pdf", "text.pdf") == {"scan.pdf": "updated", "text.pdf": "unchanged"}
    assert set(statuses(ocr=False).values()) == {"unchanged"}


def test_an_ingest_cut_short_keeps_whole_documents_and_the_next_completes_it(monkeypatch):
    write("a.txt", 10), write("b.txt", 20)
    save_index = shelving.save_index

    def fail_on_second(db, document, index):
        save_index(db, document, index)
        if document == 2:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shelving, "save_index", fail_on_second)
        ingest(["."])
    assert lengths() == {"a.txt": 10}
    assert statuses() == {"a.txt": "unchanged", "b.txt": "added"}


def test_ingests_at_once_hold_each_document_once():
    expected = {write(f"{length}.txt", length).name: length for length in range(10, 16)}
    with ThreadPoolExecutor() as threads:
        assert not any(report.failed for report in threads.map(ingest, [["."]] * 3))
    assert lengths() == expected
    assert len(Library().search("hull", k=50)) == 6


def test_removing_a_document_leaves_nothing_of_it_but_its_file():
    ingest([write("a.txt")])
    Library().remove("a")
    with store(Library().workspace) as db:
        tables = ("documents", "pages", "evidence", "chunks", "vectors", "chunk_words", "opening_words")
        assert [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables] == [[]] * 7
    assert Path("a.txt").exists()


def test_a_new_chunk_size_redoes_the_whole_library_and_is_remembered():
    Path("a.txt").write_text("The airship hull has drag. " * 30)
    ingest(["a.txt"])
    assert ingest([], chunk_tokens=64, chunk_overlap=0).reindexed == 1
    Path("b.txt").write_text("The airship hull has lift. " * 30)
    assert ingest(["b.txt"]).reindexed == 0
    assert max(len(passage.text.split()) for passage in Library().search("hull", k=50)) < 64


def test_another_model_under_the_same_name_is_noticed_and_mended_by_ingest():
    ingest([write("a.txt")])
    with writing(Library().workspace) as db:
        db.execute("UPDATE recipe SET fingerprint = zeroblob(length(fingerprint))")
    with pytest.raises(HapagentError, match="no longer the one"):
        Library().search("hull")
    assert ingest([write("b.txt", 20)]).reindexed == 1
    assert len(Library().search("hull")) == 2


@pytest.mark.integration
def test_a_change_of_embedder_embeds_every_document_anew():
    ingest([write("a.txt")])
    Path("b.txt").write_text("The wireless uplink antenna points at the ground.")
    assert ingest(["b.txt"], embedder="sentence-transformers/all-MiniLM-L6-v2").reindexed == 1
    assert Library().search("radio aerial")[0].file == "b.txt"
    with pytest.raises(HapagentError, match="cannot be loaded"):
        ingest([], embedder=str(Path("no-model").absolute()))
    assert Library().search("size of the blimp")[0].file == "a.txt"
