"""Which llama.cpp backend suits this machine.

`make install` runs this before anything is installed, so it uses the standard library alone.
"""

import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Backend:
    name: str
    cmake_flag: str
    compiler: str
    toolkit: str


CUDA = Backend("cuda", "-DGGML_CUDA=on", "nvcc", "the CUDA Toolkit")
METAL = Backend("metal", "-DGGML_METAL=on", "xcrun", "Xcode's command line tools")
VULKAN = Backend("vulkan", "-DGGML_VULKAN=on", "glslc", "the Vulkan SDK")
CPU = Backend("cpu", "", "c++", "a C++ compiler")

_DEVICES = Path("/sys/class/drm")
# AMD and NVIDIA. Most of Intel's GPUs are integrated, and no faster at this than the CPU beside them.
_VULKAN_VENDORS = {"0x1002", "0x10de"}


def gpu_backend() -> Backend | None:
    """The backend for this machine's GPU, if it has one."""
    if platform.system() == "Darwin":
        return METAL if platform.machine() == "arm64" else None
    if (lister := shutil.which("nvidia-smi")) and b"GPU" in subprocess.run([lister, "-L"], capture_output=True).stdout:
        return CUDA
    vendors = {path.read_text().strip() for path in _DEVICES.glob("card*/device/vendor")}
    return VULKAN if vendors & _VULKAN_VENDORS else None


def unused_gpu_notice(backend: Backend) -> str:
    return (
        f"This machine has a GPU that llama.cpp does not use, so the model runs on the CPU. Install "
        f"{backend.toolkit}, then run `make install BACKEND={backend.name}` in Foretype's checkout, or reinstall "
        f'llama-cpp-python with CMAKE_ARGS="{backend.cmake_flag}" and no cache. '
        "To stay on the CPU without this message, set gpu_layers to 0."
    )


def backend_to_build() -> Backend:
    backend = gpu_backend() or CPU
    if backend is not CPU and not shutil.which(backend.compiler):
        print(f"Found a GPU, but not {backend.compiler}: install {backend.toolkit} to use it.", file=sys.stderr)
        return CPU
    return backend


if __name__ == "__main__":
    backends = {backend.name: backend for backend in (CUDA, METAL, VULKAN, CPU)}
    chosen = backends.get(sys.argv[1]) if sys.argv[1:] else backend_to_build()
    if not chosen:
        sys.exit(f"BACKEND must be one of: {', '.join(backends)}.")
    print(f"Building llama.cpp for {chosen.name}. This takes a few minutes.", file=sys.stderr)
    print(chosen.cmake_flag)
