"""The bundled engine: a program of its own, run as `python -m knights.builtin`, speaking XBoard."""
