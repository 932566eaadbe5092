@echo off
rem Sets Knights up in .venv and opens it. Arguments go to `knights`.
setlocal
call "%~dp0environment.cmd"
if errorlevel 1 exit /b 1
"%venv%\Scripts\knights.exe" %*
exit /b %errorlevel%
