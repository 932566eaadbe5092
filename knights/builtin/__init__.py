"""The bundled XBoard engine, a program of its own."""
