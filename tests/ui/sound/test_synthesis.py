import numpy as np
import pytest

from ui.sound.synthesis import BLOCK, SAMPLE_RATE, Synthesiser
from ui.sound.tone import IDLE_RPM, Tone, tone_of
from workbench.driving.drive import Drive
from workbench.driving.keyboard import Key
from workbench.storage.loading import load


def played(*tones, seconds=1.0):
    synthesiser, blocks = Synthesiser(), round(seconds * SAMPLE_RATE / BLOCK)
    return np.concatenate([synthesiser.block(tone) for tone in tones for _ in range(blocks)])


def spectrum(tone):
    """Of the second second, so a bin's number is its frequency in Hz."""
    return np.abs(np.fft.rfft(played(tone, tone)[SAMPLE_RATE:] * np.hanning(SAMPLE_RATE)))


@pytest.mark.parametrize("rpm", [900, 2500, 7000])
@pytest.mark.parametrize("throttle", [0.0, 1.0])
def test_the_note_is_three_firings_a_turn(rpm, throttle):
    assert spectrum(Tone(rpm, throttle)).argmax() == pytest.approx(3 * rpm / 60, abs=1)


def test_throttle_is_louder_and_a_skid_squeals():
    coasting = spectrum(Tone(2000))
    assert spectrum(Tone(2000, throttle=1.0)).max() > 1.3 * coasting.max()
    none, some, full = (np.linalg.norm(spectrum(Tone(2000, skid=s))[750:1050]) for s in (0, 0.4, 1))
    assert 5 * none < some < 0.6 * full


def test_sudden_changes_leave_no_click():
    """A click has every frequency in it, and the sound itself has none this high."""
    tones = Tone(900), Tone(5000, 1.0, 1.0), Tone(1234), Tone(4000, 1.0), Tone(volume=0.0)
    sound = np.append(np.zeros(BLOCK), played(*tones, seconds=0.2))
    bins = np.fft.rfft(sound)
    bins[np.fft.rfftfreq(len(sound), 1 / SAMPLE_RATE) < 9000] = 0.0
    assert np.abs(np.fft.irfft(bins)).max() < 0.002 * np.abs(sound).max()


def test_wild_numbers_stay_within_range():
    assert np.abs(played(Tone(np.inf, np.nan, 9.0), Tone(-5.0, 3.0), seconds=0.2)).max() < 1.0


@pytest.mark.parametrize("name", ["sedan", "tutorial-coupe", "supercar"])
def test_revs_rise_as_any_car_pulls_away(name):
    drive = Drive(load(name).vehicle)
    idle = tone_of(drive.vehicle, drive.moment())
    drive.keyboard.held = {Key.ACCELERATE}
    for _ in range(2):
        drive.advance(1.0)
    pulling = tone_of(drive.vehicle, drive.moment())

    gearbox = drive.vehicle.drivetrain
    assert idle.rpm == pytest.approx(gearbox.min_rpm if gearbox else IDLE_RPM, rel=0.02)
    assert pulling.rpm > 2 * idle.rpm
    assert pulling.throttle > idle.throttle == 0.0


def test_half_the_pitch_is_an_octave_down():
    synthesiser, tone = Synthesiser(), Tone(rpm=6000.0, throttle=1.0)

    def note(pitch):
        blocks = [synthesiser.block(tone._replace(pitch=pitch)) for _ in range(200)]
        sound = np.concatenate(blocks[100:])
        return np.abs(np.fft.rfft(sound)).argmax()

    assert note(0.5) == pytest.approx(note(1.0) / 2, abs=1)
