"""The kinds of fault that `check` looks for, one module for each place they are found in."""
