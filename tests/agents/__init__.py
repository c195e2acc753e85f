"""Stand-ins for what answers a turn.

`recorded/` is what Claude Code 2.1.358, Codex 0.177.3 and Gemini CLI 0.72.0 printed when run against `model.py`.
"""
