from .vehicles import Fuel, Vehicle, tidy_plate, to_miles

SERVICE_EVERY_KM = 15000
WARRANTY_MILES = 60000


class UnknownVehicle(LookupError):
    pass


class Depot:
    def __init__(self) -> None:
        self._by_plate: dict[str, Vehicle] = {}

    def idle(self) -> list[Vehicle]:
        """The vehicles that have no driver."""
        return [vehicle for vehicle in self._by_plate.values() if vehicle.driver is None]

    def enrol(self, plate: str, fuel: Fuel, seats: int) -> Vehicle:
        """Create, keep and return a vehicle with the tidied plate. Raise ValueError for a duplicate."""
        plate = tidy_plate(plate)
        if plate in self._by_plate:
            raise ValueError(f"{plate} is already enrolled")
        vehicle = Vehicle(plate, fuel, seats)
        self._by_plate[plate] = vehicle
        return vehicle

    def fetch(self, plate: str) -> Vehicle:
        """Return the vehicle with this plate, however it is typed, or raise UnknownVehicle."""
        vehicle = self._by_plate.get(tidy_plate(plate))
        if vehicle is None:
            raise UnknownVehicle(plate)
        return vehicle

    def driver_of(self, plate: str) -> str | None:
        """Who drives the vehicle, or None if the plate is unknown."""
        vehicle = self._by_plate.get(plate)
        if vehicle is None:
            return None
        return vehicle.driver

    def electric_plates(self) -> list[str]:
        """The sorted plates of the electric vehicles."""
        plates = [
            vehicle.plate for vehicle in self._by_plate.values() if vehicle.fuel == Fuel.ELECTRIC
        ]
        return sorted(plates)

    def free_seats(self) -> int:
        """How many seats the idle vehicles have in all."""
        return sum(vehicle.seats for vehicle in self.idle())

    def smallest_for(self, people: int) -> Vehicle | None:
        """The idle vehicle with the fewest seats that still fits the people, or None."""
        fitting = [vehicle for vehicle in self.idle() if vehicle.seats >= people]
        if not fitting:
            return None
        return min(fitting, key=lambda vehicle: vehicle.seats)

    def scrap_beyond(self, km: float) -> None:
        """Forget every vehicle that has run more than this distance."""
        self._by_plate = {
            plate: vehicle for plate, vehicle in self._by_plate.items() if vehicle.odometer_km <= km
        }

    def log_trip(self, plate: str, km: float) -> None:
        """Add a trip to a vehicle's odometer. A negative distance raises ValueError."""
        if km < 0:
            raise ValueError("the distance is negative")
        self._by_plate[plate].odometer_km += km

    def utilisation(self) -> float:
        """The share of vehicles that are not idle, from 0 to 1. An empty depot has 0."""
        if not self._by_plate:
            return 0.0
        return 1 - len(self.idle()) / len(self._by_plate)

    def release(self, driver: str) -> None:
        """Take this driver off all their vehicles."""
        for vehicle in self._by_plate.values():
            if vehicle.driver == driver:
                vehicle.driver = None


def needs_service(vehicle: Vehicle) -> bool:
    """Whether it has run the service interval or more since its last service."""
    return vehicle.odometer_km - vehicle.serviced_at_km >= SERVICE_EVERY_KM


def under_warranty(vehicle: Vehicle) -> bool:
    """Whether its odometer, in miles, is still below the warranty's limit."""
    return to_miles(vehicle.odometer_km) < WARRANTY_MILES


def burns_fuel(vehicle: Vehicle) -> bool:
    """True for petrol and diesel vehicles."""
    return vehicle.fuel in (Fuel.PETROL, Fuel.DIESEL)


def fleet_miles(vehicles: list[Vehicle]) -> int:
    """The miles that all have run together, to the nearest whole one."""
    km = sum(vehicle.odometer_km for vehicle in vehicles)
    return round(to_miles(km))
