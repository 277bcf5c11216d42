from PySide6.QtCore import Qt

from tests.ui.reading import own_presets
from workbench import load
from workbench.common.folders import presets_folder
from workbench.storage.library import add_preset

MASS = "rigidbody.mass"


def click_row(user, text, button=Qt.MouseButton.LeftButton):
    user.show_dock("Presets")
    cars = user.window.presets.list
    (item,) = cars.findItems(text, Qt.MatchFlag.MatchEndsWith)
    cars.scrollToItem(item)
    user.click(cars.viewport(), cars.visualItemRect(item).center(), button)


def highlighted(window):
    return [item.text().strip() for item in window.presets.list.selectedItems()]


def test_presets_are_made_duplicated_renamed_and_deleted(window, user):
    def use(button, *answer):
        user.will_answer(*answer)
        user.click(window.presets.buttons[button])

    user.show_dock("Presets")
    assert not window.presets.buttons["Rename"].isEnabled()
    assert not window.presets.buttons["Delete"].isEnabled()
    use("New", "OK", "Taxi")
    user.enter(MASS, "1700")
    use("Duplicate", "OK", "Lorry")
    assert own_presets() == {"Taxi": 1400, "Lorry": 1700}
    use("Rename", "OK", "<b>Bus")
    assert own_presets() == {"Taxi": 1400, "<b>Bus": 1700}
    assert highlighted(window) == ["<b>Bus"]
    use("Delete", "Cancel")
    assert len(own_presets()) == 2
    use("Delete", "Yes")
    assert own_presets() == {"Taxi": 1400}
    assert highlighted(window) == ["Sedan"]
    click_row(user, "Taxi")
    user.wait_for_files()
    assert window.windowTitle().startswith("Taxi ")


def test_a_name_that_is_taken_is_refused(window, user):
    user.show_dock("Presets")
    user.will_answer("OK", "sedan")
    user.will_answer("OK")
    user.click(window.presets.buttons["Duplicate"])
    assert "already a preset called sedan" in user.messages[-1]
    assert not own_presets()


def test_stray_clicks_leave_the_highlight_on_the_open_car(window, user):
    user.will_answer("OK")
    user.press("Ctrl+S")
    click_row(user, "BUNDLED")
    click_row(user, "Sedan", Qt.MouseButton.RightButton)
    assert highlighted(window) == ["Sedan copy"]


def test_the_preset_list_stays_where_it_was_scrolled_to(window, user):
    user.show_dock("Presets")
    cars = window.presets.list
    cars.setFixedHeight(100)
    user.wait_until(lambda: cars.viewport().height() <= 100)
    cars.doItemsLayout()
    cars.scrollToBottom()
    top = cars.itemAt(5, 5).text()
    user.click(cars.viewport(), cars.visualItemRect(cars.item(cars.count() - 2)).center())
    user.wait_for_files()
    assert window.document.car.name == "Van" and cars.itemAt(5, 5).text() == top


def test_the_preset_list_reads_names_and_builds_no_car(window, monkeypatch):
    add_preset(load("van"), "My Van")
    (presets_folder() / "torn.toml").write_text("format = 1\nname = ")
    monkeypatch.delattr("workbench.preset_file.reading.vehicle_of")
    window.presets.reload()
    cars = window.presets.list
    assert [cars.item(cars.count() - n).text().strip() for n in (2, 1)] == ["My Van", "⚠ torn"]
