"""The embedded simulator: scenes of simple solids, drawn on the CPU."""
