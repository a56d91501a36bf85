# A Stretch with its arm stowed and its head facing forwards. Start its driver with
# mode:=navigation and broadcast_odom_tf:=True.
/**:
  ros__parameters:
    color: /camera/color/image_raw
    depth: /camera/aligned_depth_to_color/image_raw
    cmd_vel: /stretch/cmd_vel
    radius: 0.33  # it turns about its front axle
    height: 1.45
    tilt_action: /stretch_controller/follow_joint_trajectory
    tilt_joint: joint_head_tilt
    tilt_sign: -1
    # nav2: /navigate_to_pose
