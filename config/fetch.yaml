# head_turn_node for Fetch and UBR-1, whose heads take only actions, and tilt downward for a positive angle.
# Joints and limits: mikeferguson/robot_controllers and mikeferguson/ubr_reloaded.
/**:
  ros__parameters:
    command: point_head       # follow_joint_trajectory serves too
    base_frame: torso_lift_link
    head_frame: head_tilt_link
    invert_tilt: true
    pan_limits_deg: [-85.0, 85.0]
    tilt_limits_deg: [-80.0, 40.0]
    max_speed_deg: 65.0
