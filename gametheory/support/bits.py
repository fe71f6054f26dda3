"""Single machine instructions for compiled code. Python cannot call them.

Each takes an integer of any type, and its result has the same type.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _instruction(name: str, *flags: bool) -> Callable[[Any], Any]:
    """The LLVM intrinsic of that name, on one integer."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        values = [*arguments, *(ir.Constant(ir.IntType(1), flag) for flag in flags)]
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        return builder.call(builder.module.declare_intrinsic(name, [values[0].type], kind), values)

    def typed(_context: Any, word: Any) -> Any:
        return (word(word), emit) if isinstance(word, types.Integer) else None

    typed.__name__ = typed.__qualname__ = name.replace(".", "_")
    return intrinsic(typed)  # type: ignore[no-any-return]


trailing_zeros = _instruction("llvm.cttz", False)  # of 0, the width of its type
leading_zeros = _instruction("llvm.ctlz", False)
popcount = _instruction("llvm.ctpop")


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_context: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)` starts to load an item of a flat array. It never faults."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = arguments[0]
        if isinstance(array, types.Array):  # and not a bare pointer
            data = context.make_array(array)(context, builder, data).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        # For reading, into every level of the cache, as data.
        values = [address, *(ir.Constant(ir.IntType(32), flag) for flag in (0, 3, 1))]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), values
        )

    return types.void(array, types.intp), emit
