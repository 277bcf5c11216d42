import subprocess
import sys

from tests.places import ROOT


def test_a_car_without_scripts_needs_neither_the_compiler_nor_the_parser():
    program = (
        "import sys, workbench, workbench.doctor.examination, ui.cli.commands, "
        "ui.window.main_window; from workbench.analysis.probe import verdict_of; "
        "verdict_of(workbench.load('sedan')); print(*sys.modules)"
    )

    modules = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()

    slow = ("tree_sitter", *(f"workbench.scripting.{n}" for n in ("graph", "evaluator", "library")))
    assert "workbench.session.session" in modules
    assert not [name for name in modules if name.startswith(slow)]
