"""What the viewport says about the drive: its message, the cars' names, and how B follows."""

from ui.scripts.status import COMPILING
from ui.viewport import Viewport
from workbench.driving.drive import SAME_TIME, Drive
from workbench.session.driving import Driving
from workbench.session.report import model_label
from workbench.session.session import Session

FELL = "The car fell off the scene, so it is back at its start."


def write_captions(viewport: Viewport, session: Session, drive: Drive) -> None:
    """`drive` is A's."""
    cars = {slot.letter: slot.document.car for slot in session.slots if session.b.car}
    names = {k: (" ".join(car.name.split()), model_label(car.vehicle)) for k, car in cars.items()}
    viewport.set_message(_message(session.driving, drive))
    viewport.set_names(names, session.selected.letter)
    viewport.set_comparison_text(_comparison(session.driving))
    viewport.set_auto(session.driving.is_auto, bool(session.driving.lap))


def _message(driving: Driving, drive: Drive) -> str:
    if driving.is_waiting:
        return COMPILING
    if drive.failure and not drive.is_rewound:
        return f"{drive.failure[0].upper()}{drive.failure[1:]}.\nUndo, or press R."
    if driving.paused:
        return "Paused"
    if drive.is_rewound:
        return "Replay"
    if driving.has_just_fallen:
        return FELL
    return f"Slow motion, 1/{1 / driving.pace:g} speed" if driving.pace < 1.0 else ""


def _comparison(driving: Driving) -> str:
    if not (follower := driving.follower):
        return ""
    how = f"Same {'path' if follower.takes_path else 'inputs'}"
    how = "B has its own driver" if driving.is_auto else how
    if follower.drive.failure and not follower.leader.failure:
        how = "B's simulation diverged"
    elif follower.joins and follower.leader.time < follower.joins[0] - SAME_TIME:
        how = "B joins later in the replay"
    elif follower.takes_path and not follower.leader.is_rewound:
        gained = follower.gained
        how += f" · B has {'lost' if gained < 0.0 else 'gained'} {abs(gained):.2f} s"
    return f"{how}<br>Rejoin (B) · Swap (N)"
