"""A box with no wheels, which its script pushes while it touches the ground."""

from tests.workbench.scripting.games import Game

MASS, JUMP = 2.0, 4.0
SLED = """using System.Collections.Generic; using UnityEngine;
public class Sled : MonoBehaviour {{
    Rigidbody rb; {members}
    void Start() {{ rb = GetComponent<Rigidbody>(); }}
    void FixedUpdate() {{
        if ({grounded}) {{
            rb.AddForce(transform.forward * 20 * Input.GetAxis("Vertical"), ForceMode.Acceleration);
            transform.Rotate(0, Input.GetAxis("Horizontal"), 0);
        }}
        if (Input.GetKeyDown(KeyCode.Space)) rb.velocity = Vector3.up * {jump}f;
    }}
}}"""


def sled(folder, members, grounded):
    game = Game(folder)
    game.body = game.prefab.body(rigidbody={"m_Mass": MASS})
    game.prefab.add("BoxCollider", game.body)
    game.script("Sled", SLED.format(members=members, grounded=grounded, jump=JUMP))
    return game.car()
