import os
import subprocess
import sys

import numpy as np
import pytest

from tests.places import ROOT
from ui.sound.speaker import Speaker
from ui.sound.synthesis import SAMPLE_RATE
from ui.sound.tone import Tone


@pytest.fixture
def heard(monkeypatch, tmp_path):
    """All that SDL has played so far, which it writes to a file instead."""
    path = tmp_path / "sound.raw"
    path.touch()
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(path))
    return lambda: np.fromfile(path, np.float32)


def falls_silent(heard):
    start = len(heard())
    return lambda: len(new := heard()[start:]) > SAMPLE_RATE and not new[-SAMPLE_RATE // 2 :].any()


def test_the_device_plays_the_note_and_fades_out(qtbot, heard):
    speaker = Speaker()
    speaker.play(Tone(rpm=4000.0, throttle=1.0))
    qtbot.waitUntil(lambda: bool(np.count_nonzero(heard()) > SAMPLE_RATE), timeout=60_000)
    speaker.silence()
    qtbot.waitUntil(falls_silent(heard), timeout=60_000)
    speaker.close()

    sound = heard()[heard() != 0.0]
    loudest = np.abs(np.fft.rfft(sound)).argmax() * SAMPLE_RATE / len(sound)
    assert loudest == pytest.approx(3 * 4000 / 60, abs=2)
    assert np.abs(sound[-100:]).max() < 1e-3


def test_pause_and_mute_silence_the_window_and_mute_is_remembered(heard, window, user):
    for key in ("P", "M"):
        start = len(heard())
        user.press("P")
        user.wait_until(lambda start=start: heard()[start:].any())
        user.press(key)
        user.wait_until(falls_silent(heard))

    assert window.commands["mute"] in window.toolbar.actions()
    assert type(window.live)(window.editing, window.viewport).muted


def test_no_device_is_no_error_and_says_nothing():
    script = (
        "import sys; from ui.sound.speaker import Speaker, Tone, open_device;"
        "assert 'sdl2' not in sys.modules; assert open_device(24000) is None;"
        "speaker = Speaker(); speaker.play(Tone()); speaker.silence(); speaker.close()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=ROOT,
        env=os.environ | {"SDL_AUDIODRIVER": "no-such-driver"},
        capture_output=True,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
