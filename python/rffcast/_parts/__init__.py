"""Rows that come in parts: the blocks of Dask collections, and samples that can be merged."""
