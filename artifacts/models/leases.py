"""A row that one worker at a time may work on. django-q can run a job twice; only one of them gets the lease."""

from datetime import timedelta
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from artifacts.system.locks import living_processes, this_process


def lease_for(seconds: float) -> dict[str, Any]:
    """Field values that give this process the lease."""
    owner = this_process()
    now = timezone.now()
    return {"lease_owner": owner, "leased_at": now, "lease_until": now + timedelta(seconds=seconds)}


def unleased() -> Q:
    """Rows that nobody works on: never leased, released, expired, or held by a process that has died."""
    now = timezone.now()
    # A process that is born after the living were counted has to be given the benefit of the doubt.
    dead = ~Q(lease_owner__in=living_processes()) & Q(leased_at__lt=now)
    return Q(lease_until=None) | Q(lease_until__lt=now) | dead


class Leased(models.Model):
    lease_owner = models.CharField(max_length=32, blank=True, editable=False)
    leased_at = models.DateTimeField(null=True, editable=False)
    lease_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    def acquire(self, seconds: float) -> bool:
        """Take the lease, atomically, unless someone else holds it."""
        return self._update_lease(unleased(), lease_for(seconds))

    def renew(self, seconds: float) -> bool:
        """Extend the lease. False means that it expired and went to someone else."""
        return self._update_lease(self._still_mine(), lease_for(seconds))

    def release(self, **values: Any) -> bool:
        """Give the lease up, and write `values` in the same step."""
        return self._update_lease(self._still_mine(), {"lease_owner": "", "lease_until": None, **values})

    def _still_mine(self) -> Q:
        return Q(lease_owner=self.lease_owner, lease_until=self.lease_until)

    def _update_lease(self, condition: Q, values: dict[str, Any]) -> bool:
        if not type(self)._base_manager.filter(condition, pk=self.pk).update(**values):
            return False
        for field, value in values.items():
            setattr(self, field, value)
        return True
