# A TurtleBot 4 on Jazzy. Its camera sends no depth until the OAK-D's own parameter file has
# camera.i_pipeline_type: RGBD and rgb.i_publish_topic: true.
/**:
  ros__parameters:
    color: /oakd/rgb/image_raw
    depth: /oakd/stereo/image_raw
    enable_stamped_cmd_vel: true  # false on Humble
    radius: 0.18
    height: 0.36
    # The camera does not tilt, so start with this much clear floor all round.
    start_clearance: 0.8
    # nav2: /navigate_to_pose
