"""From detections to lasting sources, and the one to face."""
