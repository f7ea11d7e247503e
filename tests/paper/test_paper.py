"""The committed notebooks: their form, that their outputs are today's, and their sliders."""

import re

import nbformat
import pytest

from zeck.paper.chapters import find_chapters, parameter_names

each_notebook = pytest.mark.parametrize("path", find_chapters(), ids=lambda path: path.stem)


def text_outputs(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [
        output.get("text") or output.data.get("text/markdown") or output.data["text/plain"]
        for output in outputs
    ]


@pytest.mark.slow
@each_notebook
def test_saved_outputs_are_current_and_sliders_work_at_both_ends(executed, path):
    saved, (fresh, _) = nbformat.read(path, 4), executed(path)
    assert text_outputs(fresh) == text_outputs(saved), "the saved outputs are stale: run make notebooks"


@each_notebook
def test_a_notebook_reads_with_nothing_installed(path):
    text, notebook = path.read_text(encoding="utf-8"), nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert len(text.encode()) < 10**6 and "N" in parameter_names(path)
    assert not re.search(r"vnd\.jupyter\.widget|\"papermill\"|\"execution\"|site-packages|```\{", text)
    for link in re.findall(r"\]\(([\w-]+\.ipynb)\)", text):
        assert path.with_name(link).exists()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    figures = [
        (output, outputs[i + 1]) for i, output in enumerate(outputs) if "figure" in output.get("metadata", {})
    ]
    assert figures
    for number, (figure, caption) in enumerate(figures, start=1):
        assert figure.metadata["image/png"]["alt"] and "image/png" in figure.data
        assert caption.data["text/markdown"].startswith(f"**Figure {path.name[0]}.{number}.** ")


def test_the_table_of_claims_names_real_tests_and_sections(pytestconfig):
    root = pytestconfig.rootpath
    claims = (root / "docs" / "claims.md").read_text(encoding="utf-8")
    tests = "".join(path.read_text(encoding="utf-8") for path in (root / "tests").rglob("test_*.py"))
    names, sections = (
        re.findall(r"`(test_\w+)`", claims),
        re.findall(r"\[([^\]]+)\]\(\.\./(notebooks/[^)]+)\)", claims),
    )
    assert len(names) > 15 and len(sections) > 15
    assert [name for name in names if f"def {name}(" not in tests] == []
    for title, file in sections:
        assert f"## {title.split(': ', 1)[1]}" in (root / file).read_text(encoding="utf-8"), title
