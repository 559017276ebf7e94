local tk = require "tilekey"
local op = tk.import(arg[1])
print(("%s %g"):format(op.name, op(tk.tensor("float32", { 1 }, 21)):get(0)))
