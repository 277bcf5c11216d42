import pytest

from scripts.preset_figures import measured
from workbench.storage.library import bundled_presets
from workbench.storage.preset_figures import preset_figures


def test_every_bundled_preset_has_figures():
    assert preset_figures().keys() == {preset.name for preset in bundled_presets()}


@pytest.mark.parametrize("preset", bundled_presets(), ids=lambda preset: preset.name)
def test_the_stored_figures_are_what_the_tests_measure(preset):
    stored, now = preset_figures()[preset.name], measured(preset)
    assert stored[:3] == pytest.approx(now[:3], rel=0.02), "run scripts/preset_figures.py"
    assert stored[3:] == now[3:], "run scripts/preset_figures.py"
