"""What the manual points at exists, and what it should list is listed."""

import os
import re
from collections import Counter

import pytest

from physics.car import paths
from physics.car.vehicle import Vehicle
from physics.core.groups import OwnGroup
from physics.core.params import declared
from scripts import field_reference
from tests.docs.pages import PAGES, prose_of
from tests.places import ROOT
from ui.cli.parser import COMMANDS, parse
from workbench.analysis.manoeuvres.catalogue import METRICS, TESTS
from workbench.doctor import RULES

every_page = pytest.mark.parametrize("page", PAGES)


def links_in(page):
    """Each link's file, from the top of the repository, and its anchor."""
    for link in re.findall(r"\]\(([^)]+)\)", prose_of(page)):
        file, _, anchor = link.partition("#")
        if "://" not in file:
            target = (ROOT / page).parent / file if file else ROOT / page
            yield os.path.relpath(target, ROOT).replace(os.sep, "/"), anchor


def anchors_in(page):
    """As GitHub makes them."""
    titles = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    counts = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{name}-{n}" if n else name for name, count in counts.items() for n in range(count)}


def code_in(page):
    return re.findall(r"`([^`]+)`", prose_of(page))


def flags_of(command, capsys):
    with pytest.raises(SystemExit):
        parse([*command, "--help"])
    usage = capsys.readouterr().out.split("\n\n")[0]
    return flags_in(usage) - {"-h"}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@every_page
def test_links_lead_somewhere(page):
    for file, anchor in links_in(page):
        assert (ROOT / file).is_file()
        assert not anchor or anchor in anchors_in(file)


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {file for file, _ in links_in("README.md")} == {"README.md"}
    linked = {ROOT / file for page in PAGES for file, _ in links_in(page)}
    assert set((ROOT / "docs/images").iterdir()) <= linked


@every_page
def test_the_files_and_fields_that_are_named_exist(page):
    for code in code_in(page):
        for file in re.findall(
            r"(?<!\S)(?:physics|workbench|ui|presets|tests|scripts)/[\w/.]*", code
        ):
            assert (ROOT / file).exists()
        is_path = re.fullmatch(r"\w+(\.\w+)+", code) and code.split(".")[0] in declared(Vehicle)
        if is_path and not re.match(r"scripts\.[A-Z]", code):  # Those are the user's classes.
            paths.field_at(Vehicle(scripts=OwnGroup()), code)


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)], ids=str)
def test_the_interface_page_has_a_row_for_each_command_with_its_flags(command, capsys):
    lines = PAGES["docs/interface.md"].splitlines()
    start = f"| `workbench {command[0] if command else '[CAR]'}"
    (row,) = (line for line in lines if line.startswith(start))
    general = flags_in(" ".join(line for line in lines if not line.startswith("|")))
    flags = flags_of(command, capsys)
    assert flags - general - flags_in(row) == set()
    assert flags_in(" ".join(re.findall(r"`[^`]+`", row))) - flags == set()


@pytest.mark.parametrize("page", ["docs/accuracy.md", "docs/performance.md"])
def test_the_benchmarks_that_are_named_exist(page):
    names = re.findall(r"(?m)\| `(\w+)[ `][^|]*\|$", PAGES[page])
    assert names
    assert [name for name in names if not (ROOT / f"tests/benchmarks/{name}.py").is_file()] == []


def test_every_handling_test_and_metric_is_described():
    assert {*TESTS, *METRICS} - set(code_in("docs/tests.md")) == set()


def test_every_rule_is_in_the_manual():
    assert set(RULES) - set(code_in("docs/doctor.md")) == set()


def test_the_field_reference_is_current():
    assert PAGES["docs/fields.md"] == field_reference.page(), "run scripts/field_reference.py"
