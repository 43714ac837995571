"""Signal processing that knows nothing of directions."""
