"""What the nodes do that needs no ROS: keep audio flowing, say what is wrong, and turn a head."""
