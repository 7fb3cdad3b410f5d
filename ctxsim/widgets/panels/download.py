"""A download that the kernel starts. A link would give the text of the moment at which it was drawn."""

import json
from uuid import uuid4

import ipywidgets

from ctxsim.report.html.markup import data_address
from ctxsim.widgets.panels.pause import later

_SECONDS = 10
"""How long the script stays in the widget. If it stayed, it would run again whenever the page is opened."""
# Each view of the widget runs the script, so the first one leaves a mark.
_SCRIPT = """{
const [mark, link] = %s;
if (!sessionStorage.getItem(mark)) Object.assign(document.createElement("a"), link).click();
sessionStorage.setItem(mark, "done");
}"""


class Download:
    def __init__(self) -> None:
        self.box = ipywidgets.Output(layout={"display": "none"})

    def start(self, name: str, kind: str, text: str) -> None:
        script = _SCRIPT % json.dumps([f"ctxsim-{uuid4()}", {"href": data_address(kind, text), "download": name}])
        outputs = ({"output_type": "display_data", "data": {"application/javascript": script}, "metadata": {}},)
        self.box.outputs = outputs

        def remove() -> None:
            if self.box.outputs == outputs:
                self.box.outputs = ()

        later(_SECONDS, remove)
