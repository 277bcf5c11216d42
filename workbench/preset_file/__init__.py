"""Presets: TOML whose keys are field paths. Saving changes values and keeps the user's comments."""

from workbench.preset_file.reading import parse_preset, read_preset, read_title
from workbench.preset_file.source_table import state_table, with_state
from workbench.preset_file.writing import preset_text, write_preset

__all__ = [
    "parse_preset",
    "preset_text",
    "read_preset",
    "read_title",
    "state_table",
    "with_state",
    "write_preset",
]
