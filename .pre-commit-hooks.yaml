# Hooks for https://pre-commit.com, which need `tilekey` on the PATH. See docs/ci.md.
- id: tilekey-check
  name: tilekey check
  description: Find faults in the tiling keys, rules and structs of Ascend C operators.
  entry: tilekey check
  language: system
  files: \.(h|hh|hpp|hxx|cpp|cc|cxx|asc|cce)$
  require_serial: true
