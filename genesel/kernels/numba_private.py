"""All that genesel takes from numba's private parts. jit.py does without it if it cannot load."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from numba.core import caching, compiler, compiler_machinery, lowering, typed_passes
from numba.core.compiler_lock import global_compiler_lock
from numba.core.cpu import CPUTargetOptions
from numba.core.dispatcher import Dispatcher
from numba.core.runtime import rtsys

# What is only used later is tried now.
_NEEDED = (
    CPUTargetOptions._nrt,
    Dispatcher.compile,
    caching.Cache._load_overload,
    rtsys.initialize,
    lowering.Lower.pre_lower,
    compiler.DefaultPassBuilder.define_nopython_pipeline,
    typed_passes.NativeLowering.lowering_class,
)


class _Lower(lowering.Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")


@compiler_machinery.register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed_passes.NativeLowering):
    _name = "compact_lowering"
    lowering_class = _Lower


class _Compiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is typed_passes.NativeLowering else step, description)
            for step, description in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


UNCOUNTED = {"_nrt": False}  # options for code that counts no references
COMPACT = UNCOUNTED | {"pipeline_class": _Compiler}  # and that LLVM keeps small


def around_compiling(dispatcher: Any, context: Callable[[], AbstractContextManager[Any]]) -> None:
    """Load or compile each signature within the context, which one thread holds at a time."""
    compile_bare = dispatcher.compile

    def compile_within(signature: Any) -> Any:
        with global_compiler_lock, context():
            return compile_bare(signature)

    def load(signature: Any, target: Any) -> Any:
        """numba would first import all that its compiler knows, which takes 0.3 s."""
        rtsys.initialize(target)
        return dispatcher._cache._load_overload(signature, target)

    dispatcher.compile = compile_within
    if isinstance(dispatcher._cache, caching.Cache):
        dispatcher._cache.load_overload = load
