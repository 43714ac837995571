"""Each source's own sound, and the target's."""
