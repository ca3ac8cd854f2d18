"""The real server and worker, with llama.cpp's decoding taken out: what is left is Foretype's own time."""

import itertools
import sys

if sys.argv[1] == "serve":
    from foretype.cli import main
    from foretype.engine.ipc import process

    process.WORKER = (sys.executable, __file__, "worker")
    main(["serve"])
else:
    import llama_cpp
    import numpy as np

    from foretype.engine.interface import Speed
    from foretype.engine.worker.__main__ import main
    from foretype.engine.worker.batch import Batcher, Cell
    from foretype.engine.worker.scheduler import JobContext

    # On Qwen's vocabulary, a model that is sure of ` total`, then of `:\n`, so that blocks are looked for too.
    TOKENS = itertools.cycle([2790, 510])

    def decode(batcher, *_):
        logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(batcher.context, -1), (batcher._vocabulary_size,))
        logits[[2790, 510]] = 0
        logits[next(TOKENS)] = 30

    def measure(batcher, _):
        batcher._decode([Cell(0, 0, 0, predicts=True)], JobContext())
        Batcher._decode = decode
        return Speed(prefill=1100, decode=120)

    Batcher._measure = measure
    main()
