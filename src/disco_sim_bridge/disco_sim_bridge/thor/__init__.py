"""The real AI2-THOR, through the `ai2thor` package. Only `clients.py` imports that package."""
