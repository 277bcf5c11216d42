"""The command that opens the window, and the only one that imports Qt."""

from argparse import Namespace

from ui.cli.common import with_settings
from workbench import InputError
from workbench.common.outputs import check_output
from workbench.storage.loading import locate


def window(options: Namespace) -> None:
    if options.quit_after is not None and not 0 <= options.quit_after <= 1e6:
        raise InputError(f"--quit-after is {options.quit_after:g}; use 0 to 1000000 seconds")
    for target, suffix in ((options.screenshot, ".png"), (options.record, ".csv")):
        if target:
            check_output(target, suffix)
    from ui.window.launch import launch  # Imports Qt.

    launch(locate(options.source or "sedan"), lambda car: with_settings(car, options), options)


def show_complaint(text: str) -> None:
    from ui.window.preflight import show_refusal

    show_refusal(text)
