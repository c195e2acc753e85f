"""The commands over REST, for an agent that has no shell and shares no disk.

A view stores an order and waits (`document_jobs`). A worker starts a confined process for it (`job_process`), which
runs the command (`confined_job`). The worker converts for it, and reads and writes its files (`job_files`).
"""
