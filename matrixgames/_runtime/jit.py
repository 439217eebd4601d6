"""The one decorator that every compiled kernel uses."""

import ast
import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast, overload

from matrixgames.errors import SolverError

try:
    import numba
    from numba.core import event
except OSError as error:  # such as too little memory to map LLVM
    raise SolverError(f"cannot load Numba, the compiler: {error}") from error

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = "matrixgames"
_ROOT = Path(__file__).parents[2]
_MACHINE_CODE_ONLY = {"matrixgames._runtime.atomics", "matrixgames._runtime.vectors"}

COMPILING: bool = not numba.config.DISABLE_JIT


def needs_compiler(*_: Any, **__: Any) -> NoReturn:
    raise SolverError(
        "this solver runs only as machine code, and NUMBA_DISABLE_JIT turns Numba's compiler off: "
        "unset it"
    )


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile on first call, release the GIL, and cache on disk. Options go to `numba.njit`.

    Numba notices edits to a kernel's own file only, so the cache's name carries a hash of every
    source that the file imports. Division by zero follows IEEE rules instead of raising.

    Under NUMBA_DISABLE_JIT=1 a kernel runs as Python, unless its file uses vectors or atomics.
    """

    def compile_lazily(plain: Function) -> Function:
        if not COMPILING:
            _, imports = _source_and_imports(plain.__module__)
            return cast(Function, needs_compiler) if _MACHINE_CODE_ONLY & {*imports} else plain
        settings = {"nogil": True, "error_model": "numpy", **options}
        plain.__qualname__ += "_" + _fingerprint(plain.__module__)
        try:
            return cast(Function, numba.njit(cache=True, **settings)(plain))
        except RuntimeError:  # no cache folder is writable
            return cast(Function, numba.njit(**settings)(plain))

    return compile_lazily if function is None else compile_lazily(function)


@cache
def _source_and_imports(module: str) -> tuple[bytes, tuple[str, ...]]:
    try:
        source = _ROOT.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    except OSError:  # a package, or a name inside a module
        return b"", ()
    imports: list[str] = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(_PACKAGE):
            imports += [str(node.module), *(f"{node.module}.{name.name}" for name in node.names)]
    return source, tuple(imports)


@cache
def _fingerprint(module: str) -> str:
    """A hash of the module's source and of the project's modules that it imports, at any depth."""
    digest = hashlib.sha256()
    reached = [module]
    for name in reached:
        source, imports = _source_and_imports(name)
        digest.update(source)
        reached += [other for other in dict.fromkeys(imports) if other not in reached]
    return digest.hexdigest()[:12]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Tells a person at a terminal, once, why the first call is slow."""

    told = False

    def on_start(self, compilation: Any) -> None:
        ours = str(compilation.data["dispatcher"].py_func.__module__).startswith(_PACKAGE)
        if ours and not self.told and sys.stderr is not None and sys.stderr.isatty():
            self.told = True
            print("matrixgames: compiling for this machine (first use only)...", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
