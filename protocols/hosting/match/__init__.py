"""Runs engine matches: a coordinator, and workers here or on a Dask cluster that play."""
