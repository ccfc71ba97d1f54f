"""Worked uses. Each runs with `python -m twill.examples.NAME`."""
