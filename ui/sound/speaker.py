"""Keeps the device fed from a thread, so that a slow frame leaves no gap in the sound."""

from threading import Event, Thread

import numpy as np

from ui.sound.device import Device, open_device
from ui.sound.synthesis import BLOCK, SAMPLE_RATE, Synthesiser
from ui.sound.tone import Tone

SHORTEST_LEAD, LONGEST_LEAD = 3, 10  # How many blocks are kept queued.
FADING_BLOCKS = 6
POLL_SECONDS = BLOCK / SAMPLE_RATE / 3


class Speaker:
    def __init__(self) -> None:
        self._device: Device | None = None
        self._has_looked = False
        self._tone = Tone()
        self._feeder: Thread | None = None
        self._stopping = Event()

    def play(self, tone: Tone) -> None:
        """Holds this tone until the next. The first call opens the device."""
        self._tone = tone
        if not self._has_looked:
            self._device, self._has_looked = open_device(SAMPLE_RATE), True
        if self._device and not self._feeder:
            self._stopping.clear()
            self._feeder = Thread(target=self._feed, args=(self._device,), daemon=True)
            self._feeder.start()

    def silence(self) -> None:
        if self._feeder:
            self._stopping.set()
            self._feeder.join()
            self._feeder = None

    def close(self) -> None:
        """The next tone looks for a device afresh."""
        self.silence()
        if self._device:
            self._device.close()
        self._device, self._has_looked = None, False

    def _feed(self, device: Device) -> None:
        synthesiser, lead, is_flowing = Synthesiser(), SHORTEST_LEAD, False

        def queue(tone: Tone, blocks: int) -> bool:
            return device.queue(np.concatenate([synthesiser.block(tone) for _ in range(blocks)]))

        while not self._stopping.wait(POLL_SECONDS):
            queued = device.queued
            if is_flowing and not queued:  # On a busy computer, late is better than crackling.
                lead = min(lead + 1, LONGEST_LEAD)
            missing, is_flowing = round(lead - queued / BLOCK), True
            if missing > 0 and not queue(self._tone, missing):
                return
        queue(self._tone._replace(volume=0.0), FADING_BLOCKS)
