"""Search, coarse and fine control, and skills."""
