"""Images to instances, depth, affordances and semantic points."""
