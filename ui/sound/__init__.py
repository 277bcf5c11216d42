"""Engine and tyre sounds, synthesised as the car is driven and played through SDL."""
