"""Device arrays and their conversion from and to NumPy. The top-level package exports the names."""
