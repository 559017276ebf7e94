local t = require "harness"
local tk = require "tilekey"

t.test("a named platform", function()
  t.equal(tk.platform "ascend910b3", {
    name = "Ascend910B3", family = "910B", cube_cores = 20, vector_cores = 40,
    ub_size = 196352, ub_capacity = 196608, ub_scratch = 8192, system_workspace = 16 << 20,
    l1_size = 524032, l0a_size = 65536, l0b_size = 65536, l0c_size = 131072, l2_size = 192 << 20,
  })
  t.equal(tk.platform().name, "Ascend910B1")
  t.equal(tk.platform("310P").vector_cores, 8)
end)

t.test("every platform reads back as itself", function()
  local all = tk.platforms()
  t.equal(#all, 69)
  for _, platform in ipairs(all) do
    t.equal(tk.platform(platform), platform)
    t.equal(tk.platform { name = platform.name }, platform)
  end
end)

t.test("a user's platform starts from a named one", function()
  local fixture = tk.platform { vector_cores = 64, ub_capacity = 262144 }
  t.equal({ fixture.name, fixture.family, fixture.vector_cores, fixture.ub_size }, { "custom", "910B", 64, 261888 })
  local small = tk.platform { like = "310P", name = "small", ub_size = 4096 }
  t.equal({ small.family, small.vector_cores, small.ub_capacity, small.ub_scratch }, { "310P", 8, 4096, 0 })
  t.equal(tk.platform { family = "950" }.vector_cores, 64)
  t.equal(tk.platform { l1_size = 524288 }.l1_size, 524288)
end)

t.test("a wrong platform is explained", function()
  t.fails("did you mean 'Ascend910PremiumA'", tk.platform, "910Premium")
  t.fails("a name such as '910B', or a table; got number", tk.platform, 910)
  t.fails("vector_cores", tk.platform, { vector_core = 4 })
  t.fails("1..1024", tk.platform, { vector_cores = 0 })
  t.fails("from 1 to ub_capacity", tk.platform, { ub_size = 2000, ub_capacity = 1000 })
  t.fails("the limit is 16777216", tk.platform, { ub_capacity = (16 << 20) + 1 })
  t.fails("platform", tk.platform, { ub_size = math.maxinteger })
  t.fails("Ascend310P3 is not of the family 950", tk.platform, { like = "310P", family = "950" })
  t.equal(#tk.platform { name = ("n"):rep(47) }.name, 47)
  t.fails("the limit is 47", tk.platform, { name = ("n"):rep(48) })
end)

t.finish()
