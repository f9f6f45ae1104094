"""Griffe reads the source without running it. These extensions add what running it would do."""

import griffe


class ContextManagers(griffe.Extension):
    """A generator under ``@contextmanager`` returns a context manager, and no iterator."""

    def on_function_instance(self, *, func: griffe.Function, **_: object) -> None:
        """Correct the type of the result."""
        if any(each.callable_path == "contextlib.contextmanager" for each in func.decorators):
            func.returns = griffe.ExprSubscript("ContextManager", func.returns.slice)


class HiddenModules(griffe.Extension):
    """After ``from .plan import plan``, Python finds the function, but Griffe the module."""

    def on_package(self, *, pkg: griffe.Module, loader: griffe.GriffeLoader, **_: object) -> None:
        """Give such names back to the functions."""
        loader.resolve_aliases(implicit=True, external=False)  # While all modules can be reached.
        hidden = [
            (package, name, loader.modules_collection[path])
            for package in (pkg, *submodules(pkg).values())
            for name, path in package.imports.items()
            if name in submodules(package) and path != package[name].path
        ]
        for package, name, function in hidden:
            package.members[name] = griffe.Alias(name, function, parent=package)


def submodules(package: griffe.Module) -> dict[str, griffe.Module]:
    """Return the modules that lie in a package, without those that it only imports."""
    members = package.members.items()
    return {name: each for name, each in members if isinstance(each, griffe.Module)}
