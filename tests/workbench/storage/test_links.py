from types import SimpleNamespace

import pytest

from workbench import InputError
from workbench.common.folders import presets_folder
from workbench.preset_file import links


@pytest.fixture(autouse=True)
def on_windows(monkeypatch):
    monkeypatch.setattr(links, "sys", SimpleNamespace(platform="win32"))


def followed(link, preset):
    return links.linked_file({"file": link}, "source", [".prefab"], preset)


@pytest.mark.parametrize(
    "share", ["//server/share", r"\\server\share", r"\\?\UNC\server\share", r"\??\UNC\server\x"]
)
def test_a_preset_from_elsewhere_cannot_make_windows_sign_in_to_a_server(share, tmp_path):
    with pytest.raises(InputError, match="links to the network path"):
        followed(f"{share}/Car.prefab", tmp_path / "downloads" / "car.toml")


def test_the_users_own_preset_may_link_to_a_share_and_any_may_link_to_a_drive(tmp_path):
    assert followed("//server/share/Car.prefab", presets_folder() / "car.toml").stem == "Car"
    assert followed("D:/Game/Car.prefab", tmp_path / "downloads" / "car.toml").stem == "Car"
