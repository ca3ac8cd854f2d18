# llama-cpp-python forces llama.cpp's `common` library on. Foretype never loads it, and it is most of the build.
set(LLAMA_BUILD_COMMON OFF)
