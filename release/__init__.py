"""Makes the packages of a release, for `make dist`."""
