import os

if __name__ == "__main__":
    # Before NumPy loads: for matrices this small, more threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from knights.builtin.maia.session import MaiaSession

    MaiaSession.serve()
