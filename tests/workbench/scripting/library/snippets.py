"""The value of a line of C#."""

import re

from tests.workbench.scripting.harness import bench

MEMBERS = """
void Show(double x) => Out(1, (float)x);
void Show(bool x) => Out(1, x ? 1 : 0);
void Show(Vector2 v) => Out(2, v.x, v.y);
void Show(Vector3 v) => Out(3, v.x, v.y, v.z);
void Show(Quaternion q) => Out(4, q.x, q.y, q.z, q.w);
int Digits(IEnumerable<int> items) { int n = 0; foreach (int d in items) n = n * 10 + d; return n; }
"""


def value_of(code, is_live):
    """Of the expression that ends it. If live, each float in it is known only in play."""
    if is_live:
        code = re.sub(r"(?<![\w.])[\d.]+f\b", r"(\g<0> * unit)", code)
    statements, _, expression = code.rpartition(";")
    # At rest it is 2, so a value that start-up has kept is seen to be wrong.
    unit = "2 - rb.velocity.x" if is_live else "1"
    head = f"float unit = {unit}; int one = (int)unit; bool yes = one == 1;"
    car = bench(f"{MEMBERS} void FixedUpdate() {{ {head} {statements}; Show({expression}); }}")
    count, *numbers = car.step(**{"velocity.x": 1.0})
    assert not car.build.findings.guesses
    assert not car.build.findings.faults
    return numbers[0] if count == 1 else tuple(numbers[: int(count)])
