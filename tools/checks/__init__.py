"""Scores the program on data sets with known answers, which are not part of the project.

Each module here but `frame` is a check, and `tools/check DATA NAME` finds it by its name. It has a docstring
and `figures(data, scratch)`, which yields what it measured.
"""
