@echo off
rem Called by the other scripts. Makes .venv and installs Knights into it, with the extra in %1.
for %%F in ("%~dp0..") do set "root=%%~fF"
set "venv=%root%\.venv"

if exist "%venv%\Scripts\pip.exe" goto install
set "python="
for %%P in ("py -3" "python") do call :try %%P
if defined python goto create
echo Knights needs Python 3.11 or newer. 1>&2
exit /b 1

:create
%python% -m venv --clear "%venv%"
if errorlevel 1 exit /b 1

:install
set "stamp=%venv%\installed-%~1"
set "same=import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], shallow=False))"
"%venv%\Scripts\python.exe" -c "%same%" "%root%\pyproject.toml" "%stamp%" 2>nul
if not errorlevel 1 exit /b 0
echo Installing Knights into "%venv%" 1>&2
set "target=%root%"
if not "%~1"=="" set "target=%root%[%~1]"
"%venv%\Scripts\python.exe" -m pip install --quiet --disable-pip-version-check --editable "%target%" <nul 1>&2
if errorlevel 1 exit /b 1
copy /y "%root%\pyproject.toml" "%stamp%" >nul
exit /b 0

:try
if defined python exit /b 0
%~1 -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if "%errorlevel%"=="0" set "python=%~1"
exit /b 0
