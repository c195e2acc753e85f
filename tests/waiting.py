import time


def until(condition, seconds=90):
    """The first true value of `condition`. The limit only ends a test that would hang."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "It never happened."
        time.sleep(0.05)
    return value
