"""Array files, and the presets that ship as such files. Nothing here needs numpy."""
