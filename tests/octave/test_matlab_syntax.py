"""The .m files avoid the Octave-only syntax and functions that mh_lint lets through."""

import os
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# These run only in Octave, and may call its own functions.
FOR_OCTAVE = {
    "tests/compat/programs/operators.m",
    "pyblasgpu/_bench/suites/programs/in_octave.m",
    "pyblasgpu/_bench/suites/programs/on_arrays.m",
    "tests/octave/checks/element_checks.m",
    "tests/octave/checks/reduction_checks.m",
}


def source_files():
    for folder, children, names in os.walk(ROOT):
        children[:] = [c for c in children if c[0] != "." and c not in ("build", "dist", "_native")]
        yield from (Path(folder, name) for name in names if name.endswith(".m"))


M_FILES = sorted(path.relative_to(ROOT).as_posix() for path in source_files())
SHIPPED = [
    name for name in M_FILES if re.match("mex/(?!bench|octave)|matlab_examples/|examples/", name)
]

# A quote right after a value is a transpose. Anywhere else it opens a character array.
TEXT_OR_COMMENT = re.compile(r"""(?<![\w)\]}'.])'(?:[^'\n]|'')*'|(?:%|\.\.\.).*""")
OCTAVE_SYNTAX = re.compile(
    r"""
      ["#!]
    | [-+*/\\^|&]= | \+\+ | -- | \*\* | (?<!\d)\.[-+] | \\\s*$
    | [)\]'$][({] | (?<![\w)}])\{[^{}]*\}[({]               # indexing a result or a literal
    | ^\s*[\w.]+\s*=\s*[\w.]+\s*=(?!=)                      # a = b = 1
    | ^\s*(?:function[^(]*\([^)]*|(?:global|persistent)\b[^;,]*)=   # a default value
    | (?<![\w.])(?:
          _\w* | \d+_\d+
        | end(?:if|for|parfor|while|function|switch|_try_catch)
        | end(?:classdef|methods|properties|events|enumeration)
        | (?:end_)?unwind_protect\w* | do | until
      )\b
    """,
    flags=re.VERBOSE,
)
OCTAVE_FUNCTIONS = re.compile(
    r"""
    (?<![\w.])(?:
        printf | puts | fputs | fdisp | fflush | stdin | stdout | stderr | print_usage
      | rows | columns | ifelse | merge | postpad | prepad | nthargout | isargout | sumsq
      | is_function_handle | ostrsplit | substr | toupper | tolower | unlink | OCTAVE_\w+
    )\b
    """,
    flags=re.VERBOSE,
)
# What users run may use only these keywords, attributes and functions, all of which MATLAB has.
MATLAB_NAMES = """
    break catch classdef else elseif end for function if methods persistent properties return try
    while
    Access Hidden Sealed SetAccess Static Transient private nargin nargout varargin varargout
    Inf NaN abs addpath all any cat ceil cell cellfun char chol complex conj cos cosh cummax cumprod
    cumsum deal diag dot double error exist exp eye false feval fieldnames fileparts find floor
    fprintf full fullfile func2str gather getenv inv isa iscell ischar isempty isfield isfinite
    isfloat islogical ismac ismatrix isnumeric isobject isreal isrow isscalar issparse isstruct
    isunix isvector linspace log lower matlabroot max mean mfilename min mod ndims nnz norm num2cell
    numel onCleanup ones permute pi plus prod pwd qr rand randn real repmat reshape round setenv
    sign sin single sinh size sort sprintf sqrt str2double strcmp strcmpi strjoin strncmp strrep
    strtrim struct struct2cell sum system tan tanh tempname tic toc tril triu true warning which
    zeros
"""


def code_of(source):
    """With `$` in place of each text, and no comments."""
    return TEXT_OR_COMMENT.sub(lambda found: "$" if found[0][0] == "'" else "", source)


def octave_only(source, patterns=(OCTAVE_SYNTAX, OCTAVE_FUNCTIONS)):
    lines = code_of(source).splitlines()
    return [line.strip() for line in lines if any(pattern.search(line) for pattern in patterns)]


def unknown_names(source):
    """Those that the source uses but does not define, and that are neither MATLAB's nor ours."""
    code = code_of(source)
    signatures = r"^\s*(?:function|classdef|catch)\b.*|@\([^)]*\)|^\s*properties.*\n\s*\w+"
    targets = r"\w+(?=(?:\(.*\)|\{.*\})? = )|\[[^\]]*\](?= = )"
    defined = " ".join(re.findall(f"{signatures}|{targets}", code, flags=re.MULTILINE))
    ours = " ".join(["blasgpu", "underlyingType", *(Path(name).stem for name in SHIPPED)])
    known = set(re.findall(r"\w+", f"{defined} {ours} {MATLAB_NAMES}"))
    return set(re.findall(r"(?<![\w.])[a-zA-Z]\w*\b(?<!_cu)", code)) - known


def test_the_search_finds_the_files():
    assert {"mex/functions/+blasgpu/array.m", "examples/saxpy/saxpy.m"} < set(SHIPPED)
    assert set(M_FILES) > FOR_OCTAVE


@pytest.mark.parametrize("name", M_FILES)
def test_file_suits_matlab(name):
    source = (ROOT / name).read_text()
    assert (
        octave_only(source, [OCTAVE_SYNTAX]) if name in FOR_OCTAVE else octave_only(source)
    ) == []
    if name in SHIPPED:
        assert unknown_names(source) == set()


def test_the_built_folder_and_the_examples_in_its_help_suit_matlab(classdef_gateway):
    sources = {path.name: path.read_text() for path in classdef_gateway.rglob("*.m")}
    assert {"dtrsm_cu.m", "array.m", "replay.m"} < set(sources)
    for name, source in sources.items():
        # A method may have the name of one of Octave's own functions, such as sumsq.
        source = re.sub(r"(?<=function varargout = )\w+(?=\(varargin\))", "f", source)
        example = "".join(re.findall(r"^ *% {7}(.*\n)", source.partition("Example:")[2], re.M))
        assert example or not name.endswith("_cu.m"), name
        assert octave_only(source + example) == [], name
        assert unknown_names(source + example) == set(), name


def test_the_manuals_examples_suit_matlab():
    pages = "".join(path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")))
    blocks = re.findall(r"```matlab\n(.*?)```", pages, flags=re.DOTALL)
    assert blocks
    assert octave_only("".join(blocks)) == []


def test_the_scan_tells_the_dialects_apart():
    faulty = ["x += 1;", "endif", "unwind_protect", "f(x)(1)", "printf('a')", "rows(A')"]
    faulty += ['x = "a";', "# note", "if a != b", "y = A'; i++;", "x = 'abc'(1);", "y = A'(1);"]
    faulty += [
        "x = {1, 2}{1};",
        "a = b = 1;",
        "function f(x = 1)",
        "persistent n = 0;",
        "x = 1_000",
    ]
    faulty += ["endproperties", "__x__ = 1;", "y = a .+ b;", "y = a + \\", "x \\= 2;"]
    portable = ["fprintf('x += \"1\"!'); % endif", "y = A' * B'; s.rows = c{1}(2);", "a ~= b"]
    portable += ["a = b == c;", "function y = f(x)", "x = A \\ b;", "c = {'a', {1}}; y = c{2}{1};"]
    assert [line for line in faulty if not octave_only(line)] == []
    assert [line for line in portable if octave_only(line)] == []
    assert unknown_names("[a, b] = f_cu(1); c(2) = vec(a) + numel(b) + c.d;") == {"vec"}
