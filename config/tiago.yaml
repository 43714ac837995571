# head_turn_node for PAL Robotics' TIAGo, whose head has a ros2_control trajectory controller.
# Joints and limits: pal-robotics/tiago_robot.
/**:
  ros__parameters:
    base_frame: torso_lift_link
    head_frame: head_2_link
    pan_joint: head_1_joint
    tilt_joint: head_2_joint
    pan_limits_deg: [-70.0, 70.0]
    tilt_limits_deg: [-55.0, 40.0]
