"""Model files for what `tiny` cannot show: other vocabularies, other shapes, and fill-in-the-middle markers."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from foretype.engine.conversion import add_shape, add_weights, finish

BUILD = Path(__file__).resolve().parent.parent / "build"
VOCABULARIES = BUILD / "llama/vendor/llama.cpp/models"

# The qwen2 vocabulary has placeholders where Qwen2.5-Coder has these.
QWEN_MARKERS = dict(
    enumerate(
        ["<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>", "<|fim_pad|>", "<|repo_name|>", "<|file_sep|>"], 151659
    )
)
# Layers, width, feed-forward width, heads, and key-value heads.
QWEN_SHAPES = {"toy": (1, 64, 128, 2, 1), "0.5b": (24, 896, 4864, 14, 2), "1.5b": (28, 1536, 8960, 12, 2)}


def kept(name: str, write: Callable[[Path], None]) -> Path:
    """The stand-in of that name under `build/`, written if it is not there."""
    path = BUILD / "standins" / f"{name}.gguf"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write(unfinished := path.with_suffix(".unfinished"))
        unfinished.replace(path)
    return path


def with_infill(tiny: Path) -> Path:
    """`tiny`, with five of its spare tokens declared as markers. It was never trained on them."""

    def write(path: Path) -> None:
        writer, source = gguf.GGUFWriter(path, "llama"), gguf.GGUFReader(tiny)
        _copy_fields(source, writer, ("llama.", "tokenizer."), {})
        for marker, token in {"pre": 7, "suf": 8, "mid": 9, "rep": 3, "sep": 5}.items():
            writer.add_uint32(f"tokenizer.ggml.fim_{marker}_token_id", token)
        for tensor in source.tensors:
            writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
        finish(writer)

    return kept("tiny-infill", write)


def qwen(size: str) -> Path:
    """Random weights in a Qwen2.5-Coder's shape, with its vocabulary. Its text means nothing."""
    layers, width, hidden, heads, kv_heads = QWEN_SHAPES[size]
    kv_width = width // heads * kv_heads
    layer = {
        **{"attn_norm.weight": (width,), "ffn_norm.weight": (width,), "attn_output.weight": (width, width)},
        **{"attn_q.weight": (width, width), "attn_k.weight": (kv_width, width), "attn_v.weight": (kv_width, width)},
        **{"attn_q.bias": (width,), "attn_k.bias": (kv_width,), "attn_v.bias": (kv_width,)},
        **{"ffn_gate.weight": (hidden, width), "ffn_up.weight": (hidden, width), "ffn_down.weight": (width, hidden)},
    }

    def write(path: Path) -> None:
        writer = gguf.GGUFWriter(path, "qwen2")
        config = {"num_hidden_layers": layers, "hidden_size": width, "intermediate_size": hidden}
        config |= {"num_attention_heads": heads, "num_key_value_heads": kv_heads, "max_position_embeddings": 32768}
        add_shape(writer, {**config, "rms_norm_eps": 1e-6, "rope_theta": 1e6})
        _add_random_model(writer, "qwen2", QWEN_MARKERS, width, layers, layer, add_weights)

    return kept(f"qwen-{size}", write)


def mamba() -> Path:
    """A small recurrent model with random weights: one whose cache cannot be rolled back."""
    layer = {
        **{"attn_norm.weight": (64,), "ssm_in.weight": (256, 64), "ssm_out.weight": (64, 128)},
        **{"ssm_conv1d.weight": (128, 4), "ssm_conv1d.bias": (128,), "ssm_x.weight": (36, 128)},
        **{"ssm_dt.weight": (128, 4), "ssm_dt.bias": (128,), "ssm_a": (128, 16), "ssm_d": (128,)},
    }

    def add(writer: gguf.GGUFWriter, name: str, weights: Any) -> None:
        # The state decays only if A is negative. Large weights make it matter to the output.
        writer.add_tensor(name, -np.abs(weights) if name.endswith("ssm_a") else weights * (1 + 7 * (weights.ndim > 1)))

    def write(path: Path) -> None:
        writer = gguf.GGUFWriter(path, "mamba")
        sizes = {"context_length": 4096, "embedding_length": 64, "block_count": 2, "ssm.conv_kernel": 4}
        for key, size in (sizes | {"ssm.inner_size": 128, "ssm.state_size": 16, "ssm.time_step_rank": 4}).items():
            writer.add_uint32(f"mamba.{key}", size)
        writer.add_layer_norm_rms_eps(1e-5)
        _add_random_model(writer, "starcoder", {}, 64, 2, layer, add)

    return kept("mamba", write)


def vocabulary(name: str, path: Path, markers: Mapping[int, str], kind: gguf.TokenType) -> Path:
    """One of llama.cpp's vocabularies, with some tokens replaced by markers of that kind."""
    source = gguf.GGUFReader(VOCABULARIES / f"ggml-vocab-{name}.gguf")
    architecture = source.fields["general.architecture"].contents()
    writer = gguf.GGUFWriter(path, architecture)
    _copy_fields(source, writer, (f"{architecture}.", "tokenizer."), markers, kind)
    finish(writer)
    return path


def _add_random_model(
    writer: gguf.GGUFWriter,
    vocabulary: str,
    markers: Mapping[int, str],
    width: int,
    layers: int,
    layer: Mapping[str, tuple[int, ...]],
    add: Callable[[gguf.GGUFWriter, str, Any], None],
) -> None:
    source = gguf.GGUFReader(VOCABULARIES / f"ggml-vocab-{vocabulary}.gguf")
    _copy_fields(source, writer, ("tokenizer.",), markers)
    tokens = len(source.fields["tokenizer.ggml.tokens"].data)
    shapes = {"token_embd.weight": (tokens, width), "output_norm.weight": (width,)}
    shapes |= {f"blk.{index}.{name}": shape for index in range(layers) for name, shape in layer.items()}
    random = np.random.default_rng(0)
    for name, shape in shapes.items():
        add(writer, name, random.standard_normal(shape, np.float32) * 0.02 + np.float32("norm" in name))
    finish(writer)


def _copy_fields(
    source: gguf.GGUFReader,
    writer: gguf.GGUFWriter,
    prefixes: tuple[str, ...],
    markers: Mapping[int, str],
    kind: gguf.TokenType = gguf.TokenType.CONTROL,
) -> None:
    replacements = {"tokenizer.ggml.tokens": markers, "tokenizer.ggml.token_type": dict.fromkeys(markers, int(kind))}
    for key, field in source.fields.items():
        if key.startswith(prefixes):
            value = field.contents()
            for token, replacement in replacements.get(key, {}).items():
                value[token : token + 1] = [replacement]
            if key == "tokenizer.ggml.scores":
                value += [0.0] * (max(markers, default=0) + 1 - len(value))
            writer.add_key_value(key, value, field.types[0], field.types[-1] if len(field.types) > 1 else None)
