"""What llama.cpp's options and batch sizes cost. The engine's settings, and its not drafting tokens, rest on this."""

import ctypes
import statistics
import time
from pathlib import Path

import llama_cpp as llama

from foretype.engine.ipc.protocol import Load
from foretype.engine.worker.loading import context_parameters, open_model
from foretype.evaluation.scores import table

DEPTH = 768
SIZES = (1, 2, 4, 8)
VARIANTS = {
    "as shipped": {},
    "no flash attention": {"flash_attn_type": llama.LLAMA_FLASH_ATTN_TYPE_DISABLED},
    "Q8_0 KV cache": {"type_k": llama.GGML_TYPE_Q8_0, "type_v": llama.GGML_TYPE_Q8_0},
    "one thread": {"n_threads": 1, "n_threads_batch": 1},
    "batches of 16": {"n_batch": 16, "n_ubatch": 16},
    "batches of 256": {"n_batch": 256, "n_ubatch": 256},
}


def measure(context: llama.llama_context_p) -> list[float]:
    batch, size = llama.llama_batch_ext_init(context), llama.llama_n_batch(context)

    def decode(start: int, count: int, *, predict: bool) -> float:
        llama.llama_memory_seq_rm(llama.llama_get_memory(context), 0, start, -1)
        llama.llama_batch_ext_clear(batch)
        for position in range(start, start + count):
            row = llama.llama_batch_ext_add_token(batch, 0, position)
            llama.llama_batch_ext_set_pos(batch, row, ctypes.pointer(llama.llama_pos(position)))
            llama.llama_batch_ext_set_output_logits(batch, row, predict)
        started = time.perf_counter()
        assert not llama.llama_process(context, llama.LLAMA_PROCESS_TYPE_DECODE, batch)
        llama.llama_synchronize(context)
        return (time.perf_counter() - started) * 1000

    reading = sum(decode(start, size, predict=False) for start in range(0, DEPTH, size))
    return [reading, *(statistics.median(decode(DEPTH, count, predict=True) for _ in range(9)) for count in SIZES)]


def report(models: dict[str, Path]) -> str:
    rows = [["Milliseconds", f"Read {DEPTH} tokens", *(f"Then predict {count}" for count in SIZES)]]
    for name, path in models.items():
        opened = open_model(path, load := Load(str(path), gpu_layers=-1, threads=0, prompt_tokens=0))
        for variant, changes in VARIANTS.items():
            parameters = context_parameters(opened.model, load, opened.window, opened.gpu_layers)
            for option, value in changes.items():
                setattr(parameters, option, value)
            context = llama.llama_init_from_model(opened.model, parameters)
            rows.append([f"{name}, {variant}", *(f"{ms:.0f}" for ms in measure(context))])
            llama.llama_free(context)
    return table(rows)
