"""Scaling sweeps: see tools/scaling."""
