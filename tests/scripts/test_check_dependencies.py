"""The check of the dependencies' wheels, against a folder that stands in for the registry."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.places import ROOT

INTEL_MAC = "sys_platform == 'darwin' and platform_machine == 'x86_64'"
# Release 2 has its source, and wheels for all but an Intel Mac.
WHEELS = {"1": ["any"], "2": ["win_amd64", "manylinux_2_17_x86_64", "macosx_11_0_arm64"]}


@pytest.fixture
def check(tmp_path):
    for version, systems in WHEELS.items():
        about = f"Metadata-Version: 2.2\nName: engine\nVersion: {version}\n"
        with zipfile.ZipFile(tmp_path / f"engine-{version}.zip", "w") as source:
            source.writestr(f"engine-{version}/PKG-INFO", about)
        for system in systems:
            with zipfile.ZipFile(
                tmp_path / f"engine-{version}-py3-none-{system}.whl", "w"
            ) as wheel:
                wheel.writestr(f"engine-{version}.dist-info/METADATA", about)
    (tmp_path / "uv.toml").write_text("[pip]\nno-index = true\nfind-links = ['.']\n")

    def check(*requirements):
        (tmp_path / "wanted.txt").write_text("\n".join(requirements))
        return subprocess.run(
            [sys.executable, ROOT / "scripts" / "check_dependencies.py", "wanted.txt"],
            cwd=tmp_path,
            env=os.environ | {"UV_CACHE_DIR": str(tmp_path / "cache"), "UV_OFFLINE": "1"},
            capture_output=True,
            text=True,
        )

    return check


def test_it_fails_where_the_newest_release_has_no_wheel_though_an_older_one_has(check):
    done = check("engine")
    blamed = {line.split()[1] for line in done.stderr.splitlines() if line.startswith("On ")}
    assert (done.returncode, blamed) == (1, {"x86_64-apple-darwin"})


def test_it_passes_once_that_system_is_held_to_the_older_release(check):
    done = check("engine", f"engine<2; {INTEL_MAC}")
    assert (done.returncode, done.stderr) == (0, "")
