"""What a car is meant to be, which decides what the doctor calls unrealistic."""

from physics.core.params import Choice, InputError


class Intent(Choice):
    ROAD = 0
    SPORT = 1
    RACE = 2
    DRIFT = 3
    ARCADE = 4


RIDE_FREQUENCIES = {  # Hz
    Intent.ROAD: (0.8, 2.0),
    Intent.SPORT: (1.2, 2.8),
    Intent.DRIFT: (1.2, 2.8),
    Intent.RACE: (1.8, 5.0),
}


def intent_called(key: str) -> Intent:
    for intent in Intent:
        if intent.key == key.strip().lower():
            return intent
    raise InputError(f"intent is {key!r:.60}; use one of {', '.join(each.key for each in Intent)}")
