# Makes the packages for a tag such as v0.2.0, and keeps them with the run. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  dist:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: make dist
      - name: Check that the tag is the version
        run: test -f "dist/pyblasgpu-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: blasgpu-${{ github.ref_name }}
          path: dist/
          if-no-files-found: error
