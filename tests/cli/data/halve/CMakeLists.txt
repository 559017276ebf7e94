# This marks the root of the project, so that no search leaves it.
