import csv
import json
import os
import socket
import subprocess
import sys
from concurrent.futures import Future
from itertools import islice, product
from math import pi, sqrt
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.places import ROOT
from ui.cli import main
from workbench import load
from workbench.analysis.measures import MEASURES
from workbench.tuning import cluster, sweep, workers

SPRING, MASS = "wheels.all.suspension_spring.spring", "rigidbody.mass"
GRID = f"sweep sedan --vary {SPRING}=20000:40000:3 --vary {MASS}=1600:1200:2 -o out.csv"
OUT = Path("out.csv")


def rows():
    with OUT.open(newline="") as file:
        return list(csv.DictReader(file))


def test_every_combination_has_a_row_that_follows_the_spring_law(capsys):
    assert main(f"{GRID} --only ride_frequency_hz --only braking --json".split()) == 0
    columns = [SPRING, MASS, "ride_frequency_hz", "braking_100_m", "braking_mean_g", "reason"]
    assert json.loads(capsys.readouterr().out)["columns"] == list(rows()[0]) == columns
    cars = [(float(row[SPRING]), float(row[MASS])) for row in rows()]
    assert cars == list(product((20000, 30000, 40000), (1600, 1200)))
    assert [float(row["ride_frequency_hz"]) for row in rows()] == pytest.approx(
        [sqrt(4 * spring / mass) / (2 * pi) for spring, mass in cars], rel=0.01
    )


def test_a_row_has_every_metric_of_the_test_command_and_says_why_one_is_missing(capsys):
    assert (
        main(["sweep", "sedan", "--vary", "car_controller.top_speed=20:20:1", "-o", "out.csv"]) == 0
    )
    capsys.readouterr()
    assert main(["test", "sedan", "--set", "car_controller.top_speed=20", "--json"]) == 0
    tested, (row,) = json.loads(capsys.readouterr().out), rows()
    assert list(row)[1:-1] == list(MEASURES)
    assert {n: float(row[n]) if row[n] else None for n in tested["metrics"]} == tested["metrics"]
    assert row["zero_to_100_s"] == ""
    assert tested["reasons"]["zero_to_100_s"] in row["reason"]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("--vary rigidbody.drag=0:1", "PATH=LOW:HIGH:N"),
        ("--vary rigidbody.drg=0:1:2", "rigidbody.drag"),
        ("--vary rigidbody.drag=-1:1:2", "use 0 to"),
        ("--vary rigidbody.drag=0:nan:2", "nan"),
        ("--vary rigidbody.drag=0:1:2.5", "whole number"),
        ("--vary rigidbody.drag=0:1:1", "both ends"),
        ("--vary rigidbody.drag=0:1:9000000", "the limit is 10,000,000"),
        ("--vary simulation.solver_iterations=1:3:4", "only 3"),
        ("--vary model=0:1:2", "only a number"),
        ("--vary wheels.0.suspension_spring.spring=1:2:2", "overlap"),
        ("--only brakes", "braking"),
        ("--workers 0", "use 1 to"),
        ("--scheduler=", "needs an address"),
        ("-o missing/out.csv", "cannot write"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_file(more, cause, capsys):
    OUT.write_text("precious")
    assert main(f"{GRID} --only damping_ratio {more}".split()) == 2
    assert cause in capsys.readouterr().err
    assert OUT.read_text() == "precious"


def test_an_interrupted_sweep_keeps_its_rows(monkeypatch, capsys):
    row_at = sweep.row_at

    def interrupted(grid, index):
        if index == 4:
            raise KeyboardInterrupt
        return row_at(grid, index)

    monkeypatch.setattr(sweep, "row_at", interrupted)
    assert main(f"{GRID} --only damping_ratio".split()) == 130
    assert len(rows()) == 4
    assert "first 4 of 6" in capsys.readouterr().err


def test_the_largest_grid_has_only_a_few_cars_in_flight_and_each_row_is_on_disk_at_once():
    vehicle, submitted = load("sedan").vehicle, []
    axis = sweep.parsed_axis(vehicle, f"{MASS}=1000:2000:{sweep.MOST_CARS}")
    grid = sweep.Grid(vehicle, (axis,), ("damping_ratio",))

    def submit(work, *arguments):
        submitted.append(Future())
        submitted[-1].set_result(work(*arguments))
        return submitted[-1]

    arriving = sweep.written(
        OUT, grid, sweep.rows_of(grid, SimpleNamespace(submit=submit, size=lambda: 2))
    )
    for done, _ in enumerate(islice(arriving, 30), 1):
        assert len(rows()) == done
        assert len(submitted) - done < 2 * workers.AHEAD
    assert len({row[MASS] for row in rows()}) == 30


def test_threads_and_a_cluster_write_the_same_bytes():
    distributed = pytest.importorskip("distributed")
    line, files = f"{GRID} --only step_steer --only acceleration", []
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    ) as local:
        for where in ("--workers 1", "--workers 3", f"--scheduler {local.scheduler_address}"):
            assert main(f"{line} {where}".split()) == 0
            files.append(OUT.read_bytes())
            OUT.unlink()
        assert local.scheduler.n_tasks == 6
    assert files[0].count(b"\n") == 7
    assert files[0] == files[1] == files[2]


def test_a_worker_without_the_workbench_is_an_error():
    distributed = pytest.importorskip("distributed")
    hiding = "import sys; sys.modules['workbench'] = sys.modules['physics'] = None"
    with distributed.LocalCluster(
        n_workers=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
    ) as local:
        with local.get_client() as client:
            client.run(exec, hiding, {})
        done = subprocess.run(  # A process, so that a hang ends.
            [sys.executable, "-m", "ui", *GRID.split(), "--scheduler", local.scheduler_address],
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            capture_output=True,
            text=True,
            timeout=60,
        )
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert "install this version of the workbench on every worker" in line
    assert not OUT.exists()


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch, capsys):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:  # Holds a port on which nothing listens.
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert main(f"{GRID} --scheduler {address}".split()) == 2
    assert capsys.readouterr().err == f"workbench: no Dask scheduler answers at {address}\n"
    assert not OUT.exists()


def test_without_dask_the_error_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(f"{GRID} --scheduler unused".split()) == 2
    assert "[dask]" in capsys.readouterr().err
