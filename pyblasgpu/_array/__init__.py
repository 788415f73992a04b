"""Array, and the functions in NumPy's convention."""
