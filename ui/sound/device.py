"""The sound device, through SDL's queue."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ui.sdl import hushed, start_sdl

DEVICE_SAMPLES = 256


class Device:
    def __init__(self, sdl: Any, handle: int) -> None:
        self._sdl, self._handle = sdl, handle
        sdl.SDL_PauseAudioDevice(handle, 0)

    @property
    def queued(self) -> int:
        """The samples that are still to be played."""
        return int(self._sdl.SDL_GetQueuedAudioSize(self._handle)) // np.float32().itemsize

    def queue(self, samples: NDArray[np.float32]) -> bool:
        """False once the device has been unplugged."""
        self._sdl.SDL_QueueAudio(self._handle, samples.tobytes(), samples.nbytes)
        return bool(self._sdl.SDL_GetAudioDeviceStatus(self._handle) == self._sdl.SDL_AUDIO_PLAYING)

    def close(self) -> None:
        self._sdl.SDL_CloseAudioDevice(self._handle)
        self._sdl.SDL_QuitSubSystem(self._sdl.SDL_INIT_AUDIO)


def open_device(sample_rate: int) -> Device | None:
    """None on a computer that cannot play sound, which is no error."""
    if not (sdl2 := start_sdl("AUDIO")):
        return None
    with hushed():
        wanted = sdl2.SDL_AudioSpec(sample_rate, sdl2.AUDIO_F32SYS, 1, DEVICE_SAMPLES)
        if handle := sdl2.SDL_OpenAudioDevice(None, 0, wanted, None, 0):
            return Device(sdl2, handle)
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
        return None
