"""Ctrl+K knows users' words."""

import pytest
from PySide6.QtTest import QTest

from ui.search.dialog import SearchDialog
from ui.search.entries import METRIC_WORDS, RULE_WORDS
from workbench.analysis.manoeuvres import METRICS
from workbench.doctor import RULES


def search(window, user, text):
    user.press("Ctrl+K")
    (dialog,) = [each for each in window.findChildren(SearchDialog) if each.isVisible()]
    QTest.keyClicks(dialog.box, text)
    return dialog


def test_users_words_find_what_they_mean(window, user):
    dialog = search(window, user, "")
    for text, title in {
        "0-100": "0–100 km/h",
        "0 to 60": "0–100 km/h",
        "Cd": "Add Aerodynamics",
        "grip": "Sideways Friction",
        "flips": "It flips in corners",
        "downforce": "Add Downforce",
        "dampre": "Damper",
        "slow motion": "Slow Motion",
    }.items():
        dialog.box.setText(text)
        assert any(title in entry.title for entry in dialog.found[:8]), (text, dialog.found[:8])
    dialog.box.setText("qqqq")
    assert "Nothing matches" in dialog.tip.text()
    dialog.close()


@pytest.mark.parametrize(
    ("text", "is_done"),
    [
        ("add anti-roll", lambda window: window.document.vehicle.anti_roll_bar),
        ("x-ray", lambda window: window.view.x_ray),
        ("0-100", lambda window: window.metrics.panel.items["zero_to_100_s"].isSelected()),
    ],
)
def test_enter_runs_the_first_match(window, user, text, is_done):
    QTest.keyClick(search(window, user, text).box, "\r")
    assert is_done(window)


def test_the_words_belong_to_metrics_and_rules_that_exist():
    assert METRIC_WORDS.keys() <= METRICS.keys() and RULE_WORDS.keys() <= RULES.keys()


@pytest.mark.parametrize(
    ("text", "wheels"),
    [("sideways stiffness", "rear"), ("front sideways stiffness", "front"), ("all damper", "all")],
)
def test_a_wheels_field_is_that_of_the_selected_or_the_named_wheels(window, user, text, wheels):
    window.inspected.select_wheels("rear")
    dialog = search(window, user, text)
    assert dialog.found[0].title.startswith(f"{wheels.title()} wheels")
    user.press("Enter")
    assert window.inspected.wheels == wheels
