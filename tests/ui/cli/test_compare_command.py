import json
from html.parser import HTMLParser

from ui.cli import main
from workbench import Car, load
from workbench.analysis.manoeuvres import METRICS
from workbench.preset_file import write_preset


def answer(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_car_compared_with_itself_differs_by_exactly_nothing(capsys):
    result = answer(capsys, "compare", "tutorial-coupe", "tutorial-coupe")
    assert result["parameters"] == []
    assert set(result["metrics"]) == set(METRICS)
    assert all(pair["a"] == pair["b"] for pair in result["metrics"].values())


def test_only_takes_a_test_or_a_metric_and_a_missing_number_has_its_reason(capsys):
    slow = ["sedan", "--set", "car_controller.top_speed=20"]
    result = answer(capsys, "test", *slow, "--only", "top_speed_mps", "--only", "slope-hold")
    assert list(result["metrics"]) == ["zero_to_100_s", "top_speed_mps", "slope_creep_m"]
    assert result["metrics"]["zero_to_100_s"] is None
    assert result["reasons"] == {"zero_to_100_s": "cannot reach 100 km/h"}
    assert main(["test", "sedan", "--only", "brakng"]) == 2
    assert "did you mean braking" in capsys.readouterr().err


def test_set_changes_b_and_wheels_that_differ_alike_are_listed_once(capsys):
    change = "wheels.rear.sideways_friction.stiffness=0.8"
    result = answer(
        capsys, "compare", "sedan", "sedan", "--set", change, "--only", "constant_radius"
    )
    assert result["parameters"] == [{"path": change.split("=")[0], "a": 1.0, "b": 0.8}]
    understeer = result["metrics"]["understeer_deg_per_g"]
    assert understeer["b"] < understeer["a"]


def test_report_is_self_contained_and_keeps_users_text_as_text(tmp_path):
    odd = '</title><script>alert("x")</script><img src=//x>'
    write_preset(
        Car(odd, load("van").with_values({"wheels.0.name": odd}).vehicle), tmp_path / "b.toml"
    )
    assert main(["compare", "sedan", str(tmp_path / "b.toml"), "-o", str(tmp_path / "r.html")]) == 0

    tags, attributes, texts = [], set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, pairs: (tags.append(tag), attributes.update(dict(pairs)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "r.html").read_text(encoding="utf-8"))
    assert not {"script", "img", "link"} & set(tags)
    assert not {"src", "href"} & attributes
    assert tags.count("polyline") == 2 * tags.count("svg") == 18
    assert odd in texts
