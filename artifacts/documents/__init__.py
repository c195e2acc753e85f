"""The document engine, in plain Python. It is handed an `Office`, and never starts one."""
