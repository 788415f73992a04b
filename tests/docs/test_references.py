"""The pages' links lead somewhere, and the C pages agree with the header."""

import re

import pytest
from c.installation import ROOT
from docs.pages import PAGES, prose

INCLUDE = ROOT / "cuda_src" / "include"
DOCS = ROOT / "docs"
C_MANUAL = "".join((DOCS / name).read_text() for name in ("c.md", "routines.md", "solvers.md"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return (
        target.is_relative_to(ROOT)
        and target.exists()
        and (not anchor or anchor in anchors(target))
    )


def links(page):
    without_code = re.sub(r"`[^`\n]*`", "code", prose(page))
    return [link for link in re.findall(r"\]\(([^)]+)\)", without_code) if "://" not in link]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert {str(page.relative_to(ROOT)) for page in others} - set(links(readme)) == set()


def declarations(header):
    return re.sub(r"/\*.*?\*/", "", (INCLUDE / header).read_text(), flags=re.DOTALL)


def spelled_out(text):
    """The words of a text, where `?gemv` and `[sd]dot` stand for one word in each type."""
    words = set(re.findall(r"\w+", text))
    for before, types, after in re.findall(r"(\w*)(\?|\[[sdcz]+\])(\w+)", text):
        words |= {before + letter + after for letter in types.strip("[]").replace("?", "sdcz")}
    return words


def test_the_c_pages_name_every_function():
    headers = declarations("blasgpu.h") + declarations("blasgpu_products.h")
    functions = set(re.findall(r"\b(blasgpu_\w+)\(", headers))
    functions -= {"blasgpu_" + letter + "gemm" for letter in "sdcz"}  # listed as routines
    assert "blasgpu_gemm_ex" in functions
    assert functions - spelled_out(C_MANUAL) == set()


def test_the_c_pages_name_every_error():
    errors = set(re.findall(r"\bBLASGPU_ERROR_(\w+)", declarations("blasgpu.h")))
    assert "OUT_OF_MEMORY" in errors
    assert errors - spelled_out(C_MANUAL) == set()


@pytest.mark.parametrize("page", ["c.md", "porting.md"])
def test_the_c_names_on_a_page_exist(page):
    declared = spelled_out("".join(declarations(header.name) for header in INCLUDE.glob("*.h")))
    named = set(re.findall(r"\b(?:blasgpu|BLASGPU)_\w*[^\W_]\b", (DOCS / page).read_text()))
    assert "blasgpu_gemm_ex" in named
    headers = {"blasgpu_arrays", "blasgpu_products", "blasgpu_routines", "blasgpu_solvers"}
    assert named - declared - headers == set()


def test_the_c_pages_name_every_routine():
    headers = declarations("blasgpu_routines.h") + declarations("blasgpu_solvers.h")
    routines = set(re.findall(r"\bblasgpu_(\w+?)(?:_strided_batched|_ex)?\(", headers))
    assert {"dtrsm", "zunmqr"} <= routines
    assert routines - spelled_out(C_MANUAL) == set()
