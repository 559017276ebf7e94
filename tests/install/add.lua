local tk = require "tilekey"
local x1, x2 = tk.tensor("int32", { 3 }, { 1, 2, 3 }), tk.tensor("int32", { 3 }, { 10, 20, 30 })
print(table.concat(tk.registry.get "Add"(x1, x2):values(), " "))
