"""Leave stills in a saved notebook, in place of widgets that will outlive their kernel.

JupyterLab prefers a saved widget to the picture beside it, and then finds nothing to show. So this module is
also an extension of the Jupyter server, which applies ``leave_stills`` to every notebook that it saves.
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
_HOW_TO_WAKE = "*This is a still. In JupyterLab, choose Run ▸ Run All Cells to make it live.*"


def leave_stills(notebook: dict[str, Any]) -> None:
    """Change zeck's own widgets and their captions, and nothing else."""
    for output in (output for cell in notebook.get("cells", []) for output in cell.get("outputs", [])):
        metadata, data = output.get("metadata", {}), output.get("data", {})
        if "live" in metadata:
            data.pop(WIDGET, None)
        if "still" in metadata.get("captions", {}):
            data["text/markdown"] = f"{metadata['captions']['still']} {_HOW_TO_WAKE}"


def _before_saving(model: dict[str, Any], **_context: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        leave_stills(model["content"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
