"""Taking what the robot itself plays out of what it hears."""
