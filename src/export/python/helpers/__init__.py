# The helpers that an export to Python may need. They are a package only so that ruff and mypy can check them.
#
# An export is one file, which takes only the blocks that it names: see src/export/code/helper_library.rs. So no two of
# these files may have the same name at their top level, and each import must be on one line.
