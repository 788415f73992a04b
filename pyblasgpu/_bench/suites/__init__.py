"""The suites. Each module lists the cases of a few, and `catalogue` names them all."""
