"""The Tune dock: the tuner, what affects a metric, sweeps and conversion."""
