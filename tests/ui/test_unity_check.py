from tests.places import DATA
from ui.files.unity_check import OURS, RECORDED, UnityCheck
from workbench.export.csharp import recorder_source

RECORDING = DATA / "physx" / "car_B.json"


def opened(window, user):
    user.choose(window.commands["check_unity"])
    return window.findChild(UnityCheck)


def test_recording_is_laid_under_our_replay_and_the_errors_are_stated(window, user):
    check = opened(window, user)
    user.will_answer("Open", RECORDING)
    user.click(check.open_button)
    check.traces.textActivated.emit("steer_sine")

    assert "over 6.5 s" in check.verdict.text()
    assert "position 0.000" in check.verdict.text()  # Under a millimetre.
    for plot in check.plots.values():
        assert len(user.pixels_of(plot, OURS)) > 100
        assert len(user.pixels_of(plot, RECORDED)) > 100


def test_recorder_is_saved_and_a_bad_recording_is_explained(window, user, tmp_path):
    check = opened(window, user)
    user.will_answer("Save", tmp_path / "HandlingRecorder.cs")
    user.click(check.save_button)
    assert (tmp_path / "HandlingRecorder.cs").read_text(encoding="utf-8") == recorder_source()

    (tmp_path / "tune.json").write_text("{}")
    user.will_answer("Open", tmp_path / "tune.json")
    user.will_answer("OK")
    user.click(check.open_button)
    assert "tune.json: this is not a recording" in user.messages[-1]
