"""The skills' `create` and `extract` over REST, for an agent that has no shell and shares no disk.

A view stores an order and waits (`errands`); a worker has it carried out (`orders`) in a confined process
(`order_process`), and itself reads and writes every file for it, through the chat's fence (`order_files`).
"""
