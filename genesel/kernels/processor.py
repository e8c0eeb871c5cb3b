"""What kernels suit themselves to. It changes their speed, and never a result."""

from llvmlite import binding

try:
    HAS_AVX512 = bool(binding.get_host_cpu_features().get("avx512bw"))
except RuntimeError:  # LLVM cannot tell on every system
    HAS_AVX512 = False

# Eight vectors of this size fit in the processor's registers, with room to work on them.
PART_BYTES = 128 if HAS_AVX512 else 32
