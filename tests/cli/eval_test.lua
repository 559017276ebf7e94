local t = require "harness"

t.test("each key gets a line", function()
  t.equal(t.tilekey(0, "eval", "TILING_KEY_VAR / 100 % 10 == 3", "1300", "0x514", "7UL"), "1\n1\n0\n")
end)

t.test("values print as signed, unsigned or hex", function()
  t.equal(t.tilekey(0, "eval", "-TILING_KEY_VAR", "1"), "18446744073709551615\n")
  t.equal(t.tilekey(0, "eval", "-(TILING_KEY_VAR > 0)", "1"), "-1\n")
  t.equal(t.tilekey(0, "eval", "--hex", "TILING_KEY_VAR << 4", "15"), "0xF0\n")
end)

t.test("definitions build on one another, and the last wins", function()
  t.equal(t.tilekey(0, "eval", "-DA=2", "-D", "B=A * 10", "-DON", "--define=A=-7", "A + B + ON", "0"), "14\n")
  t.contains(select(2, t.tilekey(1, "eval", "-DA=1 +", "A", "0")), "-DA: expected a number")
end)

t.test("a fault keeps its line, and fails the command", function()
  local out, err = t.tilekey(1, "eval", "10 / TILING_KEY_VAR", "5", "0", "2")
  t.equal({ out, err }, { "2\nfault\n5\n", "tilekey: error: division by zero at key 0\n" })
end)

t.test("bad input prints no values", function()
  local out, err = t.tilekey(1, "eval", "TILING_KEY_VAR = 1", "1")
  t.equal(out, "")
  t.contains(err, "TILING_KEY_VAR = 1\n               ^\nnote: to compare, write '=='")
  out, err = t.tilekey(1, "eval", "1", "1", "twelve")
  t.equal(out, "")
  t.contains(err, "twelve")
  t.contains(select(2, t.tilekey(2, "eval", "1")), "give at least one KEY")
end)

t.test("warnings go to stderr", function()
  local out, err = t.tilekey(0, "eval", "1 < TILING_KEY_VAR < 5", "9")
  t.equal(out, "1\n")
  t.contains(err, "[chained-comparison]")
end)

t.test("the bytecode needs no key", function()
  t.equal(t.tilekey(0, "eval", "--disassemble", "TILING_KEY_VAR >= 10 && TILING_KEY_VAR <= 15"),
    "  0  PUSH   TEST        key in 10..15\n")
end)

t.finish()
