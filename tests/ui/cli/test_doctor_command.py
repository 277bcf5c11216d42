import json

from ui.cli import main


def doctor(capsys, *arguments):
    status = main(["doctor", *arguments, "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_an_error_fails_the_check_and_its_fix_passes_it(capsys):
    status, answer = doctor(capsys, "sedan", "--set", "rigidbody.mass=1")
    (finding,) = answer["findings"]
    assert (status, finding["severity"], finding["rule"]) == (1, "error", "unstable_suspension")
    assert "1 kg" in finding["message"]
    fix = [f"--set={path}={value}" for path, value in finding["fix"].items()]
    assert doctor(capsys, "sedan", "--set", "rigidbody.mass=1", *fix)[0] == 0


def test_a_warning_passes_and_the_timestep_check_has_four_rates(capsys):
    status, answer = doctor(capsys, "unity-default", "--timesteps")
    assert status == 0 and answer["findings"][0]["severity"] == "warning"
    assert [each["hz"] for each in answer["timesteps"]] == [30, 50, 100, 200]


def test_the_text_names_the_intent_and_the_fix(capsys):
    assert main(["doctor", "sedan", "--intent", "race"]) == 0
    text = capsys.readouterr().out
    assert "a race car's" in text and "fix: --set wheels." in text
