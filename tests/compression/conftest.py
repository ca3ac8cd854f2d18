from contextlib import nullcontext

import pytest

from foretype.compression.compressor import compress
from foretype.compression.inputs import Inputs
from foretype.compression.ranking import Judge
from foretype.compression.request import Request
from tests.scripted import ScriptedEngine


@pytest.fixture(scope="session")
def compressed():
    """Compresses files, given by name, with an engine whose tokens are about one byte each."""

    async def compressed(files, engine=None, language="", **request):
        inputs = Inputs(language)
        for name, text in files.items():
            inputs.add_text(text, name)
        return await compress(inputs, Request.of(request), nullcontext(Judge(engine or ScriptedEngine())))

    return compressed
