"""Doing the same work on many documents: here, in processes, or on a Dask cluster."""
