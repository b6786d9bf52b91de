from .people import Patient, Triage, to_celsius

FEVER_CELSIUS = 38.0
HEALTHY_BMI = (18.5, 25.0)
MG_PER_KG = 15
MAX_DOSE_MG = 1000
MINUTES_PER_VISIT = 12


class Ward:
    def __init__(self, beds: int) -> None:
        self.beds = beds
        self.waiting: list[Patient] = []
        self.admitted: list[Patient] = []

    def with_triage(self, triage: Triage) -> list[Patient]:
        """The waiting patients of one urgency."""
        return [patient for patient in self.waiting if patient.triage == triage]

    def admit(self, patient: Patient) -> None:
        """Move a patient from waiting to admitted. Raise OverflowError if all beds are taken."""
        if len(self.admitted) >= self.beds:
            raise OverflowError("no free bed")
        self.waiting.remove(patient)
        self.admitted.append(patient)

    def free_beds(self) -> int:
        """The beds that nobody lies in."""
        return self.beds - len(self.admitted)

    def call_next(self) -> Patient | None:
        """Remove and return the first waiting patient, or None if nobody waits."""
        if not self.waiting:
            return None
        return self.waiting.pop(0)

    def heaviest_emergency(self) -> Patient | None:
        """The waiting emergency who weighs most, if there is one."""
        emergencies = self.with_triage(Triage.EMERGENCY)
        if not emergencies:
            return None
        return max(emergencies, key=lambda patient: patient.weight_kg)

    def send_routine_home(self) -> None:
        """Take the routine cases off the waiting list."""
        self.waiting = [patient for patient in self.waiting if patient.triage != Triage.ROUTINE]

    def wait_hours(self) -> float:
        """How many hours it takes to see everyone who is waiting."""
        return len(self.waiting) * MINUTES_PER_VISIT / 60

    def assign(self, doctor: str) -> int:
        """Give the doctor every admitted patient who has none, and count them."""
        count = 0
        for patient in self.admitted:
            if patient.doctor is None:
                patient.doctor = doctor
                count += 1
        return count

    def most_urgent_first(self) -> list[Patient]:
        """The waiting patients, ordered by their triage's value from high to low."""
        return sorted(self.waiting, key=lambda patient: patient.triage.value, reverse=True)


def has_fever(fahrenheit: float) -> bool:
    """Whether a reading in Fahrenheit is at or above the fever threshold."""
    return to_celsius(fahrenheit) >= FEVER_CELSIUS


def dose_mg(patient: Patient) -> float:
    """The dose for the patient's weight, capped at the maximum."""
    return min(patient.weight_kg * MG_PER_KG, MAX_DOSE_MG)


def has_healthy_weight(patient: Patient) -> bool:
    """Whether the body mass index lies in the healthy range."""
    low, high = HEALTHY_BMI
    return low <= patient.bmi() <= high


def note_allergy(patient: Patient, substance: str) -> None:
    """Record an allergy, stripped and in capitals, unless it is known already."""
    substance = substance.strip().upper()
    if substance not in patient.allergies:
        patient.allergies.append(substance)


def escalate(patient: Patient, doctor: str) -> None:
    """Hand the patient to a doctor and make the case an emergency."""
    patient.doctor = doctor
    patient.triage = Triage.EMERGENCY


def check_pulse(beats: int) -> int:
    """Return the pulse, or raise ValueError if it is below 20 or above 250."""
    if beats < 20 or beats > 250:
        raise ValueError(f"implausible pulse: {beats}")
    return beats
