"""Run the notebooks and save their outputs: `python notebooks/refresh.py [NOTEBOOK...]`. It needs nbclient."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

FOLDER = Path(__file__).parent
WIDGET = "application/vnd.jupyter.widget-view+json"


def run(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Run the notebook, and return it ready to commit: with a picture of each widget, and no details of the machine."""
    options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True, "startup_timeout": 180}
    NotebookClient(notebook, **options).execute()
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)
            # A progress bar leaves an empty output.
            cell.outputs = [output for output in cell.outputs if output.get("data") != {"text/plain": ""}]
    return notebook


if __name__ == "__main__":
    for path in sys.argv[1:] or sorted(FOLDER.glob("*.ipynb")):
        nbformat.write(run(nbformat.read(path, as_version=4)), path)
