"""What kernels suit themselves to. It changes their speed, and never a result."""

import numpy as np
from llvmlite import binding

try:
    HAS_AVX512 = bool(binding.get_host_cpu_features().get("avx512bw"))
except RuntimeError:  # LLVM cannot tell on every system
    HAS_AVX512 = False

# Eight vectors of this size fit in the processor's registers, with room to work on them.
PART_BYTES = 128 if HAS_AVX512 else 32

# Only AVX-512 has an instruction for the lesser of two 64-bit integers. Raised by NORMAL, those
# from 0 to 2**62 have the bits of normal floats, and these have the same order.
COMPARED_AS = np.int64 if HAS_AVX512 else np.float64
NORMAL = 2**52
