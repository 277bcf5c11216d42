"""Live drives, their recordings, and scripted runs."""
