"""Whether the microphones work and match their geometry."""
