local tk = require "tilekey"
local sum = tk.registry:get "Add"(tk.tensor("int32", { 1, 2, 3 }), tk.tensor("int32", { 10, 20, 30 }))
print(table.concat(sum:to_table(), " "))
