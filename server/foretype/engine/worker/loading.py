"""Opens a GGUF file with llama.cpp, with as many layers on the GPU as fit."""

import ctypes
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp as llama
import psutil

from foretype.engine.interface import HEADROOM, EngineError
from foretype.engine.ipc.protocol import USUAL_PROMPT_TOKENS, Load

# A sequence costs nothing until it has cells of its own, but each has a whole state in a recurrent model.
_SEQUENCES, _RECURRENT_SEQUENCES = 32, 4
# On a CPU, llama.cpp's fast attention starts at 64 tokens. Larger batches prefill a little faster, but an
# overtaken request holds the model to its batch's end, and aborted background work loses its whole batch.
_CPU_BATCH = 64
_GPU_BATCH = 512
_SCORING_CELLS = 2048
_CPU_SCORING_BATCH = 256
# The most predictions from one batch. Each takes 600 KB with Qwen's vocabulary.
MOST_PREDICTIONS = 64
_LOG_ERROR = 4
_errors: deque[str] = deque(maxlen=8)


@llama.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_errors(level: int, text: bytes, _: object) -> None:
    if level == _LOG_ERROR:
        _errors.append(text.decode(errors="replace").strip())


llama.llama_log_set(_keep_errors, ctypes.c_void_p())
llama.llama_backend_init()


@dataclass(frozen=True)
class LlamaHandles:
    model: llama.llama_model_p
    context: llama.llama_context_p
    # With cells of its own, scoring never pushes out what the next key needs.
    scoring_context: llama.llama_context_p
    window: int
    gpu_layers: int


def rolls_back(model: llama.llama_model_p) -> bool:
    """Whether the last tokens can be taken out of a sequence."""
    return not (llama.llama_model_is_recurrent(model) or llama.llama_model_is_hybrid(model))


def uses_gpu(load: Load) -> bool:
    return load.gpu_layers != 0 and llama.llama_supports_gpu_offload()


def open_model(path: Path, load: Load) -> LlamaHandles:
    for gpu_layers in _gpu_layers_to_try(path, load):
        if model := _open_file(path, n_gpu_layers=gpu_layers):
            wanted = (load.prompt_tokens or (4096 if gpu_layers else USUAL_PROMPT_TOKENS)) + HEADROOM
            window = min(wanted, llama.llama_model_n_ctx_train(model) or wanted)
            if context := llama.llama_init_from_model(model, context_parameters(model, load, window, gpu_layers)):
                if scoring := llama.llama_init_from_model(model, _scoring_parameters(model, load, gpu_layers)):
                    return LlamaHandles(model, context, scoring, window, gpu_layers)
                llama.llama_free(context)
            llama.llama_model_free(model)
    raise _unreadable(path)


def open_vocabulary(path: Path) -> llama.llama_model_p:
    if model := _open_file(path, vocab_only=True):
        return model
    raise _unreadable(path)


def metadata(model: llama.llama_model_p, key: str) -> str:
    value = ctypes.create_string_buffer(256)
    llama.llama_model_meta_val_str(model, key.encode(), value, len(value))
    return value.value.decode(errors="replace")


def _gpu_layers_to_try(path: Path, load: Load) -> Iterator[int]:
    """llama.cpp says that layers do not fit only by failing to allocate them."""
    if uses_gpu(load):
        yield load.gpu_layers
        header = open_vocabulary(path)
        layers = int(metadata(header, metadata(header, "general.architecture") + ".block_count") or 0)
        llama.llama_model_free(header)
        if load.gpu_layers > 0:
            layers = min(layers, load.gpu_layers)
        while (layers := layers * 3 // 4) >= 4:
            yield layers
    yield 0


def _open_file(path: Path, **options: Any) -> llama.llama_model_p | None:
    parameters = llama.llama_model_default_params()
    for name, value in options.items():
        setattr(parameters, name, value)
    # SentencePiece models would put a space before every part of a prompt. The formats add the ones they need.
    overrides = (llama.llama_model_kv_override * 2)()
    overrides[0].tag = llama.LLAMA_KV_OVERRIDE_TYPE_BOOL
    overrides[0].key = b"tokenizer.ggml.add_space_prefix"
    overrides[0].value.val_bool = False  # type: ignore[union-attr]
    parameters.kv_overrides = overrides
    _errors.clear()
    model: llama.llama_model_p | None = llama.llama_model_load_from_file(bytes(path), parameters)
    return model


def context_parameters(
    model: llama.llama_model_p, load: Load, window: int, gpu_layers: int
) -> llama.llama_context_params:
    parameters: llama.llama_context_params = llama.llama_context_default_params()
    parameters.n_ctx = window * 2
    parameters.n_seq_max = parameters.n_outputs_max = _SEQUENCES if rolls_back(model) else _RECURRENT_SEQUENCES
    # KvCache share one pool of cells, so one can start from a part of another without a copy.
    parameters.kv_unified = True
    parameters.n_batch = parameters.n_ubatch = _GPU_BATCH if gpu_layers else _CPU_BATCH
    parameters.n_threads = parameters.n_threads_batch = load.threads or default_threads()
    parameters.op_offload = gpu_layers != 0
    # A sliding-window model can roll back only if it keeps what has slid out.
    parameters.swa_full = True
    return parameters


def _scoring_parameters(model: llama.llama_model_p, load: Load, gpu_layers: int) -> llama.llama_context_params:
    parameters = context_parameters(model, load, _SCORING_CELLS, gpu_layers)
    parameters.n_ctx = _SCORING_CELLS
    parameters.n_outputs_max = MOST_PREDICTIONS
    parameters.n_batch = parameters.n_ubatch = _GPU_BATCH if gpu_layers else _CPU_SCORING_BATCH
    return parameters


def default_threads() -> int:
    """llama.cpp's threads wait for each other, so two on one core, or on a core we may not use, slow it down."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else 8
    return min(psutil.cpu_count(logical=False) or 4, allowed, 8)


def _unreadable(path: Path) -> EngineError:
    cause = _errors[0].split(": ", 1)[-1] if _errors else "llama.cpp gave no reason"
    return EngineError(
        f"Could not load {path}: {cause}.\n"
        "If the file is damaged, delete it and download it again; if memory is short, choose a smaller model."
    )
