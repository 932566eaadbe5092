"""Chess engines as child processes, over XBoard and UCI."""
