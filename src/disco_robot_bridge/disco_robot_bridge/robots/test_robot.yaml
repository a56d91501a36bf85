# The robot that `disco test-robot` starts.
/**:
  ros__parameters:
    test_robot: true
    color: /test_robot/camera/color/image_raw
    depth: /test_robot/camera/depth/image_raw
    odom: /test_robot/odom
    tf: /test_robot/tf
    cmd_vel: /test_robot/cmd_vel
    radius: 0.18
    height: 1.4
    tilt_action: /test_robot/follow_joint_trajectory
    tilt_joint: head_tilt
    manipulate: /test_robot/manipulate
    reach: 1.5
    task_time: 300.0
