"""`foretype serve`"""

import gc
from argparse import Namespace

from foretype.cli import overrides


def run(options: Namespace) -> None:
    # lsprotocol defines a thousand classes. Collecting among them would slow the start, and later a key.
    gc.disable()
    from foretype.lsp.start import serve

    gc.freeze()
    gc.enable()
    serve(overrides(options))
