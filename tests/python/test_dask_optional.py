"""Dask is optional. These tests run without it too."""

import pytest
from python.helpers import output_of, run_python

WITHOUT = "import sys; sys.modules[{!r}] = None\n"


def test_the_package_and_its_command_do_not_import_dask():
    script = "import sys, pyblasgpu._bench.command; print({'dask', 'distributed'} & {*sys.modules})"
    assert output_of(run_python("-c", script)) == "set()\n"


def test_without_dask_the_rest_works_and_the_error_says_what_to_install():
    script = "import pyblasgpu; print(pyblasgpu.matmul([1, 2], [3, 4])); import pyblasgpu.dask"
    process = run_python("-c", WITHOUT.format("dask") + script)
    assert process.stdout == "11\n"
    message = process.stderr.splitlines()[-1]
    assert message.startswith("ImportError: ") and "pip install 'pyblasgpu[dask]'" in message


def test_without_dask_the_benchmark_says_that_it_skips():
    script = "from pyblasgpu._cli import main; sys.exit(main(['bench', '--suite', 'dask']))"
    output = output_of(run_python("-c", WITHOUT.format("dask") + script))
    assert "Skipped: pyblasgpu.dask needs Dask" in output


def test_a_product_needs_no_distributed():
    pytest.importorskip("dask.array")
    script = "from pyblasgpu.dask import matmul; print(matmul([1, 2], [3, 4]).compute())"
    assert output_of(run_python("-c", WITHOUT.format("distributed") + script)) == "11\n"
