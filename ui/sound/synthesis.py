"""Turns tones into samples, by reading seamless loops at a gliding rate."""

import numpy as np
from numpy.typing import NDArray

from ui.sound.tone import Tone

Signal = NDArray[np.float64]

SAMPLE_RATE = 24_000
BLOCK = 480  # numpy keeps the GIL for arrays this short, so a busy window cannot stall a block.
FIRINGS = 6  # In a cycle of two turns: the note is that of a six-cylinder four-stroke.
HIGHEST_RPM = 20_000.0  # Keeps every overtone below half the sample rate.
CYCLE_POINTS, NOISE_SECONDS = 2048, 4
GLIDE_SECONDS = Tone(rpm=0.04, throttle=0.06, skid=0.05, volume=0.012, pitch=0.1)
# Each band of noise is its middle and width in Hz, then its strength.
SQUEAL_BANDS = ((880.0, 14.0, 1.0), (1320.0, 25.0, 0.3), (1790.0, 40.0, 0.12), (600.0, 700.0, 0.05))
INTAKE_BANDS = ((350.0, 450.0, 1.0),)


def _loop(amplitudes: Signal, points: int) -> Signal:
    """One period of these harmonics at scattered phases, with a root mean square of 1."""
    phases = np.random.default_rng(0).random(len(amplitudes))
    wave = np.fft.irfft(amplitudes * np.exp(2j * np.pi * phases), points)
    return np.asarray(np.append(wave, wave[0]) / wave.std())


def _engine_cycle(brightness: float) -> Signal:
    """The firing note and its overtones, over the burble of cylinders that differ a little."""
    order = np.arange(1, 10 * FIRINGS + 1)
    weight = np.select([order % FIRINGS == 0, order % (FIRINGS // 2) == 0], [1.0, 0.4], 0.16)
    fall = np.exp(-np.abs(order / FIRINGS - 1.0) / brightness)
    return _loop(np.append(0.0, weight * fall), CYCLE_POINTS)


def _noise(bands: tuple[tuple[float, float, float], ...]) -> Signal:
    points = NOISE_SECONDS * SAMPLE_RATE
    hertz = np.fft.rfftfreq(points, 1 / SAMPLE_RATE)
    shapes = [level * np.exp(-(((hertz - middle) / width) ** 2)) for middle, width, level in bands]
    return _loop(np.sum(shapes, axis=0) * (hertz > 40.0), points)


def _read(loop: Signal, phase: Signal) -> Signal:
    place = phase % 1.0 * (len(loop) - 1)
    index = place.astype(int)
    return np.asarray(loop[index] + (place - index) * (loop[index + 1] - loop[index]))


class Synthesiser:
    """Phases and levels carry over from block to block, so no change of tone can click."""

    def __init__(self) -> None:
        self._coasting, self._pulling = _engine_cycle(1.1), _engine_cycle(2.2)
        self._squeal, self._intake = _noise(SQUEAL_BANDS), _noise(INTAKE_BANDS)
        seconds = np.arange(1, BLOCK + 1) / SAMPLE_RATE
        self._glides = [np.exp(-seconds / lag) for lag in GLIDE_SECONDS]
        self._levels = list(Tone(volume=0.0))
        self._phases = {"engine": 0.0, "intake": 0.0, "squeal": 0.0}

    def block(self, tone: Tone) -> NDArray[np.float32]:
        """The next samples, within ±1."""
        wanted = np.clip(np.nan_to_num(tone), 0.0, (HIGHEST_RPM, 1.0, 1.0, 1.0, 1.0))
        rpm, throttle, skid, volume, pitch = curves = [
            goal + (level - goal) * glide
            for goal, level, glide in zip(wanted, self._levels, self._glides, strict=True)
        ]
        self._levels = [curve[-1] for curve in curves]

        cycle = self._advance("engine", pitch * rpm / 120.0)
        note = (1.0 - throttle) * _read(self._coasting, cycle)
        note += throttle * _read(self._pulling, cycle)
        air = _read(
            self._intake, self._advance("intake", pitch * (0.6 + rpm / 8000.0) / NOISE_SECONDS)
        )
        # Noise that pulses with the firings roughens a note that would otherwise be a buzzer's.
        engine = (note + air * (0.12 + 0.16 * note)) * (0.05 + 0.06 * throttle + 4e-6 * rpm)
        squeal = _read(
            self._squeal, self._advance("squeal", pitch * (0.9 + 0.2 * skid) / NOISE_SECONDS)
        )
        return np.asarray(volume * np.tanh(engine + 0.13 * skid * squeal), np.float32)

    def _advance(self, name: str, loops_per_second: Signal) -> Signal:
        phase = self._phases[name] + np.cumsum(loops_per_second) / SAMPLE_RATE
        self._phases[name] = phase[-1] % 1.0
        return phase
