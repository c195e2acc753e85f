"""Gets an order that holds a secret to its worker, and the answer back, through a row that shows neither.

The two may be on different machines, and share only the database. So each makes a key for this one job and writes
the public half in the row. The private halves exist only in their memory: whatever a journal, a free page or a
backup keeps of the row cannot be read afterwards, not even with the service's own secret key.
"""

import base64
import hashlib
import time

from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from django.db.models import QuerySet

from delivery.models import DocumentJob

HANDOVER_SECONDS = 10
_POLL_SECONDS = 0.01


class End:
    """One end's key. `seal` and `opened` work once it has met the other's."""

    def __init__(self) -> None:
        self._key = X25519PrivateKey.generate()
        self.public_key = self._key.public_key().public_bytes_raw().hex()

    def meet(self, public_key: str) -> None:
        shared = self._key.exchange(X25519PublicKey.from_public_bytes(bytes.fromhex(public_key)))
        self._cipher = Fernet(base64.urlsafe_b64encode(hashlib.sha256(shared).digest()))

    def seal(self, text: str) -> str:
        return self._cipher.encrypt(text.encode()).decode()

    def opened(self, sealed: str) -> str:
        return self._cipher.decrypt(sealed).decode()


class RequestEnd(End):
    def __init__(self, order: str) -> None:
        super().__init__()
        self._order = order

    def hand_over(self, row: QuerySet[DocumentJob]) -> None:
        """Once, as soon as a worker has taken the row."""
        if self._order and (key := row.values_list("worker_key", flat=True).first()):
            self.meet(key)
            row.update(order=self.seal(self._order))
            self._order = ""


class WorkerEnd(End):
    def order_of(self, job: DocumentJob) -> str:
        """Empty if the request's process is gone, and the order with it."""
        row, give_up = DocumentJob.objects.filter(pk=job.pk), time.monotonic() + HANDOVER_SECONDS
        self.meet(job.request_key)
        row.update(worker_key=self.public_key)
        while (sealed := row.values_list("order", flat=True).first()) == "" and time.monotonic() < give_up:
            time.sleep(_POLL_SECONDS)
        return self.opened(sealed) if sealed else ""
