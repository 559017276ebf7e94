library_sources += files(
  'changes.c',
  'changes_keys.c',
  'changes_structs.c',
  'emit.c',
  'emit_entry.c',
  'emit_names.c',
  'emit_structs.c',
  'emit_template.c',
  'outline.c',
  'review.c',
)
