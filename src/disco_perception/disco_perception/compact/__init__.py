"""The default family: one network reads the frame, and a second takes a closer look at small things."""
