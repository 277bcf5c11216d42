"""The frame loop, the keyboard and the gamepad, and playback of finished runs."""
