@echo off
rem Sets up what the tests need and runs them. Arguments go to pytest.
setlocal
call "%~dp0environment.cmd" dev
if errorlevel 1 exit /b 1
cd /d "%root%"
set "PATH=%venv%\Scripts;%PATH%"
rem The tests read and write their own files as UTF-8.
set "PYTHONUTF8=1"
set "without_qt="
"%venv%\Scripts\python.exe" -c "import PyQt6.QtWidgets" 2>nul
if errorlevel 1 (
    echo Qt cannot be loaded, so the window's tests are skipped. 1>&2
    set "without_qt=-p no:pytest-qt --ignore tests/ui/qt"
)
"%venv%\Scripts\python.exe" -m pytest -n auto -ra %without_qt% %*
exit /b %errorlevel%
