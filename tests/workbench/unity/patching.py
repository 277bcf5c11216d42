"""The change that a car's values make to its file as that is now."""

from workbench import unity


def patch_for(car):
    return unity.patch_for(unity.read_car(car.unity_source), car.vehicle)
