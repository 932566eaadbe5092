"""Windows' form of an `Enclosure`."""

# ruff: noqa: E402
import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import msvcrt
import os
import subprocess
import time
import weakref
from collections.abc import Sequence
from ctypes import wintypes
from typing import Any

_KERNEL = ctypes.WinDLL("kernel32", use_last_error=True)
_KERNEL.CreateJobObjectW.restype = wintypes.HANDLE
_NT = ctypes.WinDLL("ntdll")

_CREATE_SUSPENDED = 0x4
_ACCOUNTING_INFORMATION, _EXTENDED_LIMIT_INFORMATION = 1, 9
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # Or a crashed engine waits behind an error box.
_KILL_ON_JOB_CLOSE = 0x2000
# A write to a full pipe would stop the loop, and the usual 4 KB is less than a long game's moves.
_INPUT_BYTES = 1 << 20
_PATIENCE = 5.0
_OWN: list["JobObject"] = []  # Kept, since closing one would end this process.


class _Accounting(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 4),
        ("page_faults", wintypes.DWORD),
        ("total_processes", wintypes.DWORD),
        ("active_processes", wintypes.DWORD),
        ("terminated_processes", wintypes.DWORD),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("priority_and_scheduling", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class JobObject:
    """A job object, whose processes the system ends when its handle closes, as it does with us."""

    def __init__(self) -> None:
        handle = _checked(_KERNEL.CreateJobObjectW(None, None))
        weakref.finalize(self, _winapi.CloseHandle, handle).atexit = False
        self._handle = wintypes.HANDLE(handle)
        limits = _ExtendedLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        information = (_EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
        _checked(_KERNEL.SetInformationJobObject(self._handle, *information))

    def start(self, command: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
        """`Popen`, with the process inside before it can start one of its own."""
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW
        if options.get("stdin") != subprocess.PIPE:
            return self._release(subprocess.Popen(command, creationflags=flags, **options))
        ends = _winapi.CreatePipe(None, _INPUT_BYTES)
        theirs, ours = (msvcrt.open_osfhandle(end, os.O_NOINHERIT) for end in ends)
        try:
            process = self.start(command, **options | {"stdin": theirs})
        except OSError:
            os.close(ours)
            raise
        finally:
            os.close(theirs)
        process.stdin = open(ours, "wb", buffering=0)  # noqa: SIM115
        return process

    def add(self, pid: int) -> None:
        process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        try:
            _checked(_KERNEL.AssignProcessToJobObject(self._handle, wintypes.HANDLE(process)))
            _NT.NtResumeProcess(wintypes.HANDLE(process))  # `Popen` keeps no thread to resume.
        finally:
            _winapi.CloseHandle(process)

    def destroy(self) -> None:
        _KERNEL.TerminateJobObject(self._handle, 1)

    def wait(self) -> None:
        """Until its processes have ended, and so let go of their files."""
        deadline = time.monotonic() + _PATIENCE
        while self._processes() and time.monotonic() < deadline:
            time.sleep(0.005)

    def _release(self, process: "subprocess.Popen[bytes]") -> "subprocess.Popen[bytes]":
        try:
            self.add(process.pid)
        except OSError:
            process.kill()
            raise
        return process

    def _processes(self) -> int:
        counts = _Accounting()
        information = (_ACCOUNTING_INFORMATION, ctypes.byref(counts), ctypes.sizeof(counts))
        _KERNEL.QueryInformationJobObject(self._handle, *information, None)
        return int(counts.active_processes)


def enclose_self() -> None:
    """All that this process starts will end with it, also one that `start` had no time to add."""
    job = JobObject()
    job.add(os.getpid())
    _OWN.append(job)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
