"""Seeded random C# scripts. Each is valid, ends, throws nothing and keeps its floats finite."""

from random import Random

INTS, FLOATS = ("i0", "i1", "kept", "p.n", "box.n"), ("f0", "f1", "held", "p.x", "box.inner.x")
TEMPLATE = """
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

public class NAME : MonoBehaviour
{
    struct Pair
    {
        public int n;
        public float x;
        public void Bump(int by) { n += by; x = -x; }
    }
    class Box { public int n; public Pair inner; }

    WheelCollider[] wheels;
    int kept = 3;
    float held = 0.5f;
    bool flag;
    byte small = 200;
    Pair p, q;
    Box first = new Box(), second = new Box { n = 5 }, box;
    int[] table = { 3, -1, 4, 1 };
    Pair[] pairs = new Pair[2];
    List<int> list = new List<int> { 2, 7 };

    static float Tame(float x) => Mathf.Clamp(x, -1000f, 1000f);
    static int Index(int n, int size) => (n % size + size) % size;
    static void Swap(ref int a, ref int b) { int t = a; a = b; b = t; }
    int Next() { return ++kept; }
METHODS
    void Start() { wheels = GetComponentsInChildren<WheelCollider>(); box = first; }

    void FixedUpdate()
    {
        float f0 = Input.GetAxis("Vertical") * 9, f1 = Input.GetAxis("Horizontal") * 5;
        int i0 = (int)(f0 * 7), i1 = Input.GetKey(KeyCode.Space) ? 2 : -3;
        i0 = M2(i0, ref i1, f0, f1);
        int total = table.Sum(n => n % 1000) + list.Count + pairs[0].n - pairs[1].n;
        foreach (int n in list) total = total * 3 + n;
        wheels[0].motorTorque = i0 % 997;
        wheels[1].motorTorque = i1 % 997;
        wheels[2].motorTorque = kept % 997;
        wheels[3].motorTorque = total % 997;
        wheels[0].steerAngle = (p.n + q.n) % 997;
        wheels[1].steerAngle = (first.n - second.n) % 997 + small + (flag ? 0.5f : 0);
        wheels[2].steerAngle = held + p.x;
        wheels[3].steerAngle = first.inner.x - second.inner.x + q.x;
    }
}
"""


def random_script(name, seed):
    writer = Writer(Random(seed))
    return TEMPLATE.replace("NAME", name).replace("METHODS", "".join(map(writer.method, range(3))))


class Writer:
    def __init__(self, random):
        self.random, self.counters, self.made, self.callable = random, [], 0, 0

    def expand(self, forms, depth):
        """In a form, I, F and B in angle quotes are an int, a float and a bool; K is small."""
        makers = {"I": self.whole, "F": self.real, "B": self.test}
        makers["K"] = lambda _: str(self.random.randint(1, 9))
        makers["i"] = lambda _: self.random.choice(INTS)
        makers["f"] = lambda _: self.random.choice(FLOATS)
        head, *parts = self.random.choice(forms).split("‹")
        return head + "".join(makers[part[0]](depth - 1) + part[2:] for part in parts)

    def whole(self, depth):
        if depth <= 0:
            return self.expand(("‹i›", "‹i›", "‹K›", "small", "list.Count", *self.counters), 0)
        signs = ("+", "-", "*", "&", "|", "^")
        forms = (
            *(f"(‹I› {sign} ‹I›)" for sign in signs),
            *("(‹I› / ‹K›)", "(‹I› % ‹K›)", "(‹i› << ‹K›)", "(‹I› >> ‹I›)", "(-‹i›)", "(~‹i›)"),
            *(
                "(int)Tame(‹F›)",
                "(‹B› ? ‹I› : ‹I›)",
                "(‹i›++)",
                "(--‹i›)",
                "Next()",
                "(‹i› += ‹I›)",
            ),
            *("table[Index(‹I›, 4)]", "pairs[‹I› & 1].n", "Mathf.RoundToInt(Tame(‹F›))"),
            *("Math.Sign(‹F›)", "Mathf.Clamp(‹I›, -‹K›, ‹K›)", "Math.Max(‹I›, ‹i›)", "‹i›"),
            *("(int)(short)(‹i› * 9001)", "(int)(sbyte)(‹i› * 31)", "(int)((long)‹i› * ‹K› / 11)"),
            *("(int)((uint)‹i› >> ‹K›)", "list.IndexOf(‹I›)", "list.Count(n => n > kept)"),
        )
        return self.expand(forms, depth)

    def real(self, depth):
        if depth <= 0:
            return self.expand(("‹f›", "‹f›", "‹K›.‹K›f", "q.x"), 0)
        forms = (
            *("(‹F› + ‹F›)", "(‹F› - ‹F›)", "Tame(‹F› * ‹F›)", "(‹F› / (1 + Mathf.Abs(‹F›)))"),
            *("(‹F› % ‹K›)", "(‹I› % 100 / 3f)", "(‹B› ? ‹F› : ‹K›)", "(float)(‹F› * 0.‹K›)"),
            *("(-‹f›)", "Mathf.Floor(‹F›)", "((‹B› ? ‹K› : ‹f›) / 2)", "(float)(‹i› % 50 / ‹K›)"),
        )
        return self.expand(forms, depth)

    def test(self, depth):
        simple = (
            "(‹I› < ‹I›)",
            "(‹F› >= ‹F›)",
            "(‹I› % 2 == 0)",
            "(‹F› > ‹I›)",
            "flag",
            "(f0 > f1)",
        )
        joined = (
            "(‹B› && ‹B›)",
            "(‹B› || ‹B›)",
            "!‹B›",
            "(‹B› ^ ‹B›)",
            "(‹B› & ‹B›)",
            "(box == first)",
        )
        return self.expand(simple if depth <= 0 else (*simple, *joined, "true", "false"), depth)

    def method(self, index):
        self.callable = index
        body = self.block(3, 4)
        head = f"int M{index}(int i0, ref int i1, float f0, float f1)"
        return f"    {head}\n    {{\n{body}\n        return {self.whole(1)};\n    }}\n"

    def block(self, depth, most=3, jumps=()):
        return "\n".join(self.statement(depth, jumps) for _ in range(self.random.randint(2, most)))

    def statement(self, depth, jumps):
        kind = self.random.choice(("plain", "plain", "if", "loop", "switch", "jump"))
        if depth <= 0 or kind == "plain" or (kind == "loop" and self.counters[1:]):
            return self.plain()
        if kind == "jump":
            jump = self.random.choice((*jumps, *jumps, "return i0 + 1"))
            return f"if ({self.test(1)} && {self.test(0)}) {jump};"
        if kind == "if":
            yes, no = self.block(depth - 1, 2, jumps), self.block(depth - 2, 2, jumps)
            return f"if ({self.test(2)}) {{\n{yes}\n}}" + self.random.choice(
                ("", f" else {{ {no} }}")
            )
        return self.loop(depth) if kind == "loop" else self.switch(depth, jumps)

    def plain(self):
        forms = (
            *("‹i› = ‹I›;", "‹i› += ‹I›;", "‹i› ^= ‹I›;", "‹f› = Tame(‹F›);", "‹f› = Tame(‹F›);"),
            *("‹f› /= ‹K›;", "flag = ‹B›;", "small += ‹K›;", "q = p;", "p.Bump(‹I›);"),
            *("box.inner = q;", "box.inner.Bump(1);", "box = ‹B› ? first : second;"),
            *("table[Index(‹I›, 4)] += ‹I›;", "pairs[‹I› & 1].Bump(‹I›);", "p = pairs[‹I› & 1];"),
            *("Swap(ref ‹i›, ref ‹i›);", "Swap(ref table[‹i› & 3], ref ‹i›);"),
            *("{ Pair copy = p; copy.n++; q.n = copy.n - p.n; }", "list[‹i› & 1] = ‹K›;"),
            *("list.Reverse();", "Array.Sort(table);"),
        )
        if self.callable and not self.counters and self.random.random() < 0.2:
            return self.expand([f"i0 = M{self.callable - 1}(‹I›, ref ‹i›, Tame(‹F›), f0);"], 2)
        return self.expand(forms, 3)

    def loop(self, depth):
        self.made += 1
        name, end = f"k{self.made}", self.expand(("2", "3", "(‹i› & 3)"), 0)
        self.counters.append(name)
        body = self.block(depth - 1, 3, ("break", "continue"))
        self.counters.pop()
        forms = (
            f"for (int {name} = 0; {name} < 3 && {name} < {end}; {name}++) {{\n{body}\n}}",
            f"int {name} = 3; while ({name}-- > 0) {{\n{body}\n}}",
            f"int {name} = 0; do {{\n{body}\n}} while (++{name} < 2);",
            f"foreach (int {name} in new[] {{ i0, 4 }}) {{\n{body}\n}}",
        )
        return self.random.choice(forms)

    def switch(self, depth, jumps):
        inner = sorted({*jumps, "break"})
        labels = ["case 0:", "case 1: case -1:", "default:"]
        self.random.shuffle(labels)
        cases = (f"{label}\n{self.block(depth - 2, 2, inner)}\nbreak;" for label in labels)
        return f"switch ({self.whole(1)} % 3) {{\n" + "\n".join(cases) + "\n}"
