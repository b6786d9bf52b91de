from dataclasses import dataclass, field
from enum import Enum, auto

MAX_RETRIES = 3
TIMEOUT_SECONDS = 600


class Status(Enum):
    QUEUED = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()


@dataclass
class Job:
    id: int
    command: str
    status: Status = Status.QUEUED
    retries: int = 0
    started_at: float | None = None
    needs: list[int] = field(default_factory=list)


class Runner:
    def __init__(self) -> None:
        self._jobs: dict[int, Job] = {}
        self._next_id = 1

    def having(self, status: Status) -> list[Job]:
        """The jobs with a status."""
        return [job for job in self._jobs.values() if job.status == status]

    def submit(self, command: str) -> int:
        """Queue a job under the next id, and return that id."""
        job = Job(self._next_id, command)
        self._jobs[job.id] = job
        self._next_id += 1
        return job.id

    def launch(self, job_id: int, now: float) -> None:
        """Set a job running and note the time."""
        job = self._jobs[job_id]
        job.status = Status.RUNNING
        job.started_at = now

    def fail(self, job_id: int) -> None:
        """Queue the job again and count a retry, or mark it failed when the retries are used up."""
        job = self._jobs[job_id]
        if job.retries >= MAX_RETRIES:
            job.status = Status.FAILED
        else:
            job.retries += 1
            job.status = Status.QUEUED

    def progress(self) -> float:
        """The percentage of jobs that are done. With no jobs it is 100."""
        if not self._jobs:
            return 100.0
        return len(self.having(Status.DONE)) / len(self._jobs) * 100

    def is_ready(self, job: Job) -> bool:
        """Whether all the jobs that it needs are done."""
        return all(self._jobs[job_id].status == Status.DONE for job_id in job.needs)

    def stuck(self, now: float) -> list[int]:
        """The ids of the running jobs that started longer ago than the timeout."""
        running = self.having(Status.RUNNING)
        return [
            job.id
            for job in running
            if job.started_at is not None and now - job.started_at > TIMEOUT_SECONDS
        ]

    def prune(self) -> None:
        """Forget the jobs that are done."""
        self._jobs = {
            job_id: job for job_id, job in self._jobs.items() if job.status != Status.DONE
        }

    def requeue_failed(self) -> int:
        """Queue all failed jobs again with no retries counted, and return their number."""
        failed = self.having(Status.FAILED)
        for job in failed:
            job.status = Status.QUEUED
            job.retries = 0
        return len(failed)

    def oldest_queued(self) -> Job | None:
        """The queued job with the lowest id, or None if none is queued."""
        queued = self.having(Status.QUEUED)
        if not queued:
            return None
        return min(queued, key=lambda job: job.id)

    def command_of(self, job_id: int) -> str | None:
        """A job's command. An unknown or failed job gives None."""
        job = self._jobs.get(job_id)
        if job is None or job.status == Status.FAILED:
            return None
        return job.command

    def is_idle(self) -> bool:
        """Whether nothing is queued or running."""
        return not self.having(Status.QUEUED) and not self.having(Status.RUNNING)

    def overview(self) -> dict[str, int]:
        """The number of jobs for the name of every status, even if it is zero."""
        return {status.name: len(self.having(status)) for status in Status}

    def dependants(self, job_id: int) -> list[Job]:
        """Return the jobs that need this one."""
        return [job for job in self._jobs.values() if job_id in job.needs]
