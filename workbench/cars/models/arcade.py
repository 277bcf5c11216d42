"""The arcade model, which pushes and turns the body itself."""

from collections.abc import Mapping
from statistics import fmean

from physics.car.vehicle import Vehicle
from physics.models.arcade import gear_speed
from physics.parts.arcade_settings import Arcade
from workbench.cars.intent import Intent
from workbench.cars.models.formulas import Formulas, Quarter
from workbench.cars.roles import Roles


class ArcadeFormulas(Formulas):
    roles = Roles(
        top_speed="arcade.top_speed",
        support="arcade.suspension_spring_front",
        damper="arcade.suspension_damper",
        stiffness="arcade.suspension_spring_front",
        side_drag="arcade.drag_multiplier.x",
        slow_turn="arcade.maximum_turn",
        fast_turn="arcade.minimum_turn",
        quirks="arcade.original_quirks",
    )
    intent = Intent.ARCADE

    def for_spring(self, vehicle: Vehicle, index: int, q: Quarter, rate: float) -> dict[str, float]:
        """Its damper is a ratio already."""
        return {f"arcade.suspension_spring_{'front' if q.is_front else 'rear'}": rate * q.travel}

    def for_damping(self, wanted: Mapping[int, tuple[Quarter, float]]) -> dict[str, float]:
        return {self.roles.damper: 100.0 * fmean(ratio for _, ratio in wanted.values())}

    def gear_speeds(self, vehicle: Vehicle) -> list[float]:
        arcade = vehicle.arcade or Arcade()
        return [gear_speed(arcade, gear + 1) for gear in range(arcade.number_of_gears)]
