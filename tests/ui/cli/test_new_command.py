import json

import pytest

from ui.cli import main
from workbench import load


def test_the_flags_reach_the_file_and_the_answer(tmp_path, capsys):
    file = tmp_path / "coupe.toml"
    flags = "--mass 1111 --power 150 --drive awd --wheelbase 2.5 --track-width 1.5 --top-speed 216"
    assert main(["new", "-o", str(file), *flags.split(), "--feel", "sport", "--json"]) == 0
    found, car = json.loads(capsys.readouterr().out), load(file)
    assert (found["drive"], found["power_w"], found["top_speed_mps"]) == ("awd", 150e3, 60)
    assert (car.name, car.model, car.value("rigidbody.mass")) == ("coupe", "wheel_collider", 1111)
    assert car.value("drivetrain.max_power") == 150e3


@pytest.mark.parametrize(
    "flags",
    ["--mass 0", "--mass nan", "--top-speed inf", "--feel fast", "--power 9 --top-speed 300"],
)
def test_bad_figures_write_nothing(tmp_path, flags):
    assert main(["new", "-o", str(tmp_path / "car.toml"), *flags.split()]) == 2
    assert not (tmp_path / "car.toml").exists()


def test_a_file_that_is_not_ours_needs_force(tmp_path):
    file = tmp_path / "other.toml"
    file.write_text("[project]\n")
    assert main(["new", "-o", str(file)]) == 2
    assert file.read_text() == "[project]\n"
    assert main(["new", "-o", str(file), "--force"]) == 0
