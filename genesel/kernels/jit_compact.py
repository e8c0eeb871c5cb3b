"""The decorators of genesel.kernels.jit, for code that LLVM should not unroll or vectorise.

Where loops are short or use vectors already, that makes them slower, and takes LLVM twice as long.
"""

from typing import Any

from numba.core import compiler, compiler_machinery, lowering, typed_passes
from numba.extending import register_jitable

from genesel.kernels import jit
from genesel.kernels.jit import Function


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


def kernel(function: Function) -> Function:
    """Like `inline`, it counts no references, and so cannot make or return an array."""
    dispatcher: Any = jit.kernel(function)
    dispatcher.targetoptions["_nrt"] = False
    dispatcher._compiler.pipeline_class = _Compiler
    return dispatcher


def inline(function: Function) -> Function:
    options = {"forceinline": True, "error_model": "numpy", "_nrt": False}
    return register_jitable(pipeline_class=_Compiler, **options)(function)
