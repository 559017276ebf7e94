-- Small trees of Ascend C for the tests of the source commands.
local t = require "harness"
local trees = {}

-- A new folder with these files.
function trees.new(files)
  local root = t.folder()
  for name, text in pairs(files) do t.write(root .. "/" .. name, text .. "\n") end
  return root
end

-- Runs a shell line in a folder, and checks its exit status. Returns stdout and stderr.
function trees.run(status, root, line)
  local done = t.shell(('tilekey() { "$TILEKEY" "$@"; }; unset TILEKEY_WITH; cd %s && %s'):format(t.quote(root), line))
  if done.status ~= status then
    error(("%s\nexited with %d, not %d\n%s%s"):format(line, done.status, status, done.out, done.err), 2)
  end
  return done.out, done.err
end

function trees.entry(body) return "__global__ __aicore__ void fold(GM_ADDR tiling) {\n" .. body .. "\n}" end

-- A template with one uint, N.
function trees.template(values)
  return ("ASCENDC_TPL_ARGS_DECL(Fold, ASCENDC_TPL_UINT_DECL(N, 4, ASCENDC_TPL_UI_LIST, %s));\n"
    .. "ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(N, ASCENDC_TPL_UI_LIST, %s)));\n")
    :format(values, values)
end

function trees.host_struct(name, type, op)
  return ("BEGIN_TILING_DATA_DEF(%s) TILING_DATA_FIELD_DEF(%s, count); END_TILING_DATA_DEF;\n"
    .. "REGISTER_TILING_DATA_CLASS(%s, %s)\n"):format(name, type, op, name)
end

return trees
