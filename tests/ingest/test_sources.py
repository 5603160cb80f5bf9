import pytest

from support.documents import zipped
from yiju.ingest import limits
from yiju.ingest.sources import walk
from yiju.retrieval.errors import Unreadable


def lay_out(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def test_a_folder_gives_each_real_file_once(tmp_path):
    names = [
        "b.txt",
        "a/c.txt",
        "~$b.docx",
        ".DS_Store",
        "Thumbs.db",
        "__MACOSX/x.txt",
        "p.html",
        "p_files/logo.png",
    ]
    lay_out(tmp_path, dict.fromkeys(names, b"x"))
    (tmp_path / "a/loop").symlink_to(tmp_path)
    assert [s.name for s in walk([tmp_path, tmp_path / "b.txt"])] == ["c.txt", "b.txt", "p.html"]


def test_archives_nest_and_know_their_siblings(tmp_path):
    inner = zipped({"d/甲.txt": "甲", "d/甲.toml": "tags", "__MACOSX/d/._甲.txt": ""})
    _, source = walk([lay_out(tmp_path, {"a.ZIP": zipped({"b.zip": inner})})])
    assert (source.origin, source.read()) == (f"{tmp_path}/a.ZIP/b.zip/d/甲.txt", "甲".encode())
    assert (source.sibling("甲.toml"), source.sibling("乙.toml")) == (b"tags", None)


def test_member_names_from_chinese_windows(tmp_path):
    archive = zipped({"XXXXXXXX.txt": "x"}).replace(b"XXXXXXXX", "管理办法".encode("gbk"))
    assert [s.name for s in walk([lay_out(tmp_path, {"a.zip": archive})])] == ["管理办法.txt"]


def encrypted():
    data = bytearray(zipped({"a.txt": "x"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.txt": "x"})


@pytest.mark.parametrize(
    ("data", "reason"),
    [(zipped({"a.txt": "x"})[:-30], "truncated"), (zipped({}), "empty"), (encrypted(), "encrypted"), (nested(4), "deep"), (zipped({"a.txt": "0" * 20_000}), "too large")],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_bad_archive_is_named_and_the_rest_go_on(tmp_path, monkeypatch, data, reason):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10_000)
    bad, good = walk([lay_out(tmp_path, {"a.zip": data, "b.txt": b"x"})])
    with pytest.raises(Unreadable, match=rf"^a\..*{reason}"):
        bad.read()
    assert good.read() == b"x"


def test_a_missing_path_is_named(tmp_path):
    (source,) = walk([tmp_path / "gone.pdf"])
    with pytest.raises(Unreadable, match=r"gone\.pdf cannot be opened"):
        source.read()
