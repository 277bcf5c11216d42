"""`one` is 1, and `yes` is true; in play the compiler cannot know that."""

import pytest

from tests.workbench.scripting.harness import bench
from tests.workbench.scripting.library.snippets import value_of
from workbench.scripting.library.collections.items import MOST_ADDED

ARRAY, LIST = "int[] a = { 3, one, 4, 2 };", "var a = new List<int> { 3, one, 4, 2 };"
TABLE = 'var d = new Dictionary<string, float> { { "low", 1f }, { "high", 4 } };'
# `Digits` writes the items one after another, so 3, 1, 4 is 314.
ARRAYS = {
    f"{ARRAY} a[one + 1] * 10 + a.Length": 44,
    f"{ARRAY} a[one] = 9; a[3]++; Digits(a)": 3943,
    f"{ARRAY} var same = a; var copy = (int[])a.Clone(); same[0] = 7; a[0] * 10 + copy[0]": 73,
    "var a = new float[2]; a[0] = one; a[0] / 2": 0.5,
    "var a = new Vector3[2]; a[one].y = 5; var v = a[1]; v.y = 6; a[1]": (0, 5, 0),
    "var a = new int[2, 3]; a[one, 0] = 5; a[0, one] = 7; Digits(a.Cast<int>())": 70500,
    "int[,] a = { { 1, 2, 3 }, { 4, 5, 6 } }; new Vector3(a[one, 2], a.GetLength(1), a.Length)": (
        (6, 3, 6)
    ),
    "int[][] a = { new[] { 1 }, new[] { 2, 3 } }; a[one][one] * 10 + a[one].Length": 32,
    f"{ARRAY} Array.Sort(a); Digits(a)": 1234,
    f"{ARRAY} Array.Sort(a, (x, y) => y.CompareTo(x)); Digits(a)": 4321,
    f"{ARRAY} Array.Reverse(a); Digits(a)": 2413,
    f"{ARRAY} Array.Resize(ref a, 5); Digits(a)": 31420,
    f"{ARRAY} Array.Copy(a, 0, a, one, 2); Digits(a)": 3312,
    f"{ARRAY} Array.Clear(a, one, 2); Digits(a)": 3002,
    f"{ARRAY} new Vector3(Array.IndexOf(a, 4), Array.IndexOf(a, 9), Array.Find(a, x => x < 3))": (
        (2, -1, 1)
    ),
}
LISTS = {
    f"{LIST} if (yes) a.Add(5); if (!yes) a.Add(6); a.Add(7); Digits(a)": 314257,
    f"{LIST} a.Insert(one, 9); a.RemoveAt(one + 2); Digits(a)": 3912,
    f"{LIST} a.Add(1); a.Remove(one); a.Remove(8); Digits(a)": 3421,
    f"{LIST} new Vector2(a.RemoveAll(x => x < 3), Digits(a))": (2, 34),
    f"{LIST} a.RemoveRange(one, 2); a.AddRange(a); a.Reverse(); Digits(a)": 2323,
    f"{LIST} a.InsertRange(one, a.GetRange(2, 2)); Digits(a)": 342142,
    f"{LIST} if (yes) a.Clear(); a.Add(8); a[a.Count - 1] * 10 + a.Count": 81,
    f"{LIST} var b = new List<int>(a); b.Sort(); Digits(b) - Digits(a)": 1234 - 3142,
    f"{LIST} new Vector3(a.FindIndex(x => x > 3), a.Find(x => x > 9), a.IndexOf(1))": (2, 0, 1),
    "var q = new Queue<int>(); q.Enqueue(one); if (yes) q.Enqueue(2); q.Enqueue(3);"
    "new Vector3(q.Dequeue(), q.Peek(), Digits(q))": (1, 2, 23),
    "var s = new Stack<int>(); s.Push(one); if (yes) s.Push(2); s.Push(3);"
    "new Vector3(s.Pop(), s.Peek(), Digits(s))": (3, 2, 21),
    "var s = new HashSet<int> { 1, 2 }; s.Add(one); s.Add(one + 2); s.Remove(2); Digits(s)": 13,
    f'{TABLE} d[yes ? "high" : "low"] / 8': 0.5,
    f'{TABLE} d["low"] += 2; if (yes) d["top"] = 9; d.Values.Sum() * 10 + d.Count': 163,
    f'{TABLE} if (yes) d.Remove("low"); d.TryGetValue("low", out float x) ? 9 : x + d.Count': 1,
    f"{TABLE} float x = 0; foreach (var pair in d) x += pair.Key.Length * pair.Value; x": 19,
}
QUERIES = {
    f"{ARRAY} Digits(a.Where(x => x > 1).Select((x, i) => x + i))": 354,
    f"{ARRAY} Digits(a.Where(x => x > 1).Skip(1).Take(one).Concat(a).ToList())": 43142,
    f"{ARRAY} var big = a.Where(x => x > 3); a[0] = 8; Digits(big)": 84,
    f"{ARRAY} Digits(a.OrderBy(x => x % 2))": 4231,
    f"{ARRAY} Digits(a.OrderByDescending(x => x % 2).ThenBy(x => x))": 1324,
    f"{ARRAY} Digits(a.Select(x => x / 2).Distinct().Reverse())": 201,
    f"{ARRAY} Digits(a.TakeWhile(x => x < 4).Union(a.Except(new[] {{ 4 }})))": 312,
    f"{ARRAY} Digits(a.Zip(a.Where(x => x > 1), (x, y) => x + y))": 656,
    f"{ARRAY} Digits(a.Take(2).SelectMany(x => new[] {{ x, x }}))": 3311,
    f"{ARRAY} new Vector3(a.Sum() / 4, (float)a.Average(), a.Count(x => x > 1))": (2, 2.5, 3),
    f"{ARRAY} new Vector2(a.Where(x => x != 1).Min(), a.Max(x => -x * 0.5f))": (2, -0.5),
    f"{ARRAY} new Vector3(a.First(x => x < 3), a.Last(x => x > 2), a.FirstOrDefault(x => x > 5))": (
        (1, 4, 0)
    ),
    f"{ARRAY} a.Any(x => x == 1) && !a.All(x => x > 1) && a.Contains(4) && !a.Take(0).Any()": 1,
    f"{ARRAY} a.Where(x => x < 3).Aggregate((x, y) => x * 10 + y)": 12,
    f"{ARRAY} a.ToDictionary(x => x, x => x * x)[4]": 16,
    "Digits(Enumerable.Range(2, 3).Concat(Enumerable.Repeat(one, 2)))": 23411,
    "int calls = 0; new[] { 1, 2, 3 }.Any(x => ++calls > 0 && x > one); calls": 2,
}
OTHERS = {
    '(yes ? "Front Left" : "Rear").ToLower().Contains("front")': 1,
    '"wheel_FL".Split(\'_\')[1].StartsWith("F") && "a b ".Trim().Length == 3': 1,
    'string.Format("P{0} {{{1}}}", 2, "x") == "P2 {x}" && string.IsNullOrEmpty(null)': 1,
    '"Rear".Equals("rear", StringComparison.OrdinalIgnoreCase) && !"Rear".Equals("rear")': 1,
    'float.Parse("1.5") + (int.TryParse("x", out int n) ? 9 : n)': 1.5,
    "float? x = null; if (yes) x = 3; x.HasValue ? x.Value : 9": 3,
    "float? x = null; if (!yes) x = 3; x.GetValueOrDefault() + (x ?? 5) + (x.HasValue ? 1 : 0)": 5,
}
CASES = ARRAYS | LISTS | QUERIES | OTHERS


@pytest.mark.parametrize("is_live", [False, True], ids=["folded", "in play"])
@pytest.mark.parametrize("code", CASES)
def test_a_rule_gives_what_was_worked_out_by_hand(code, is_live):
    assert value_of(code, is_live) == pytest.approx(CASES[code])


def test_a_queue_that_is_cut_back_is_exact_and_no_guess():
    car = bench(
        """Queue<float> q = new Queue<float>(); public int size = 3; void FixedUpdate() {
        q.Enqueue(rb.velocity.x); while (q.Count > size) q.Dequeue(); Out(q.Sum()); }"""
    )

    sums = [car.step(**{"velocity.x": x})[0] for x in (1, 2, 4, 8, 16)]

    assert sums == [1, 3, 7, 14, 28]
    assert not car.build.findings.guesses


def test_a_list_that_grows_for_ever_stops_and_is_named():
    car = bench("List<int> l = new List<int>(); void FixedUpdate() { l.Add(1); Out(l.Count); }")

    assert car.step(100)[0] == 1 + MOST_ADDED  # Start-up has added one.
    assert "A collection that grows in play is cut at 65" in str(car.build.findings.guesses[0])


def test_a_list_that_is_cleared_at_times_grows_in_between():
    car = bench(
        """List<int> l = new List<int>(); void FixedUpdate() {
        if (rb.velocity.x > 0) l.Clear(); l.Add(2); Out(l.Sum()); }"""
    )

    assert [car.step(**{"velocity.x": x})[0] for x in (0, 0, 1, 0)] == [4, 6, 2, 4]


def test_a_search_through_a_table_of_objects_ends_within_it():
    car = bench(
        """class Gear { public float ratio; }
        Gear[] gears = { new Gear { ratio = 3 }, new Gear(), new Gear(), new Gear { ratio = 1 } };
        void FixedUpdate() { int i = (int)rb.velocity.x;
        while (gears[Mathf.Clamp(i, 0, 3)].ratio == 0) i++; Out(i); }"""
    )

    assert [car.step(**{"velocity.x": x})[0] for x in (0, 1, 2)] == [0, 3, 3]
    assert not car.build.findings.notes


def test_an_index_that_changes_in_play_is_clamped():
    car = bench("int[] a = { 4, 5, 6 }; void FixedUpdate() { Out(a[(int)rb.velocity.x]); }")

    assert [car.step(**{"velocity.x": x})[0] for x in (-9, 1, 1e9)] == [4, 5, 6]


@pytest.mark.parametrize(
    ("read", "fault"),
    [
        ("new[] { 1, 2 }[2]", "Index 2 of an array is out of range"),
        ("(new int[2, 2])[0, 2]", "of an array is out of range"),
        ("new Queue<int>().Peek()", "is out of range"),
        ("new int[0].First()", "First finds no item"),
        ('new Dictionary<string, int>()["x"]', 'The key "x" is not in the dictionary'),
    ],
)
def test_a_missing_item_ends_the_callback_and_is_reported(read, fault):
    car = bench(f"void FixedUpdate() {{ Out(1); fr.motorTorque = {read}; rl.motorTorque = 3; }}")

    assert car.step()[:3] == [1, 0, 0]
    assert fault in str(car.build.findings.faults[0])
