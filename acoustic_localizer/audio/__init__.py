"""Where audio comes from. Every input yields the same timed block."""
