"""The public projects: a list names them, and a folder has each as owner+name."""

import json
from argparse import ArgumentParser
from pathlib import Path

from workbench import InputError, load


def project_parser(description):
    parser = ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="has each project as owner+name")
    parser.add_argument("list", type=Path, help="projects.json")
    parser.add_argument("names", nargs="*", help="only the projects that contain one of these")
    return parser


def root_of(folder, entry):
    return Path(folder, entry["repository"].replace("/", "+"))


def chosen_projects(options):
    """Each is its entry in the list, with its `root`."""
    for entry in json.loads(options.list.read_text(encoding="utf-8"))["projects"]:
        if any(name.lower() in entry["repository"].lower() for name in options.names or [""]):
            yield entry | {"root": root_of(options.folder, entry)}


def car_of(project):
    if not project["file"]:
        raise InputError("the list names no prefab or scene")
    return load(project["root"] / project["file"], project["car"])
