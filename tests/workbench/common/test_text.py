import pytest

from workbench import InputError
from workbench.common.files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "Coupé – 5 °\r\n", '<?xml encoding="koi8-r"?> “ü”'])
def test_text_is_read_as_it_was_saved(tmp_path, encoding, text):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a") == text


def test_an_empty_file_is_empty_text_and_no_warning(tmp_path, caplog):
    (tmp_path / "a").touch()
    assert (read_text(tmp_path / "a"), caplog.records) == ("", [])


@pytest.mark.parametrize("data", [b"PK\x03\x04\x00", b"\x81\x8d", "abc".encode("utf-16")[:-1]])
def test_a_binary_file_is_refused(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match="not a text file"):
        read_text(tmp_path / "a")
