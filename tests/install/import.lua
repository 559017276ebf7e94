local op = require "tilekey".import(arg[1])
print(op.name .. " " .. op:plan { dtype = "float32", shape = { 8, 2048 } }.blocks)
