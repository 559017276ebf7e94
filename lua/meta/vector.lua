---@meta

---The first n lanes of each repeat, `{ low bits, high bits }`, or `{ count = n }` elements in all.
---@alias tilekey.Mask integer|integer[]|{ count: integer }|"all"|"sticky"

---Strides are `{ block stride, repeat stride }`, in 32-byte blocks. An operand without them is contiguous.
---@class tilekey.Repeats
---@field repeats? integer 1 by default.
---@field mask? tilekey.Mask "all" by default.
---@field dst? integer[]
---@field src0? integer[]
---@field src1? integer[]

---A number of elements, or a mask with repeats and strides.
---@alias tilekey.Extent integer|tilekey.Repeats

---@class tilekey.Transposition
---@field repeats? integer 1 by default. As on the device, a lone repeat starts one stride in.
---@field dst_stride? integer In blocks.
---@field src_stride? integer
---@field dst_high_half? boolean For 8-bit elements.
---@field src_high_half? boolean

---@class tilekey.Core
local Core = {}

---Sets the mask that "sticky" means. A call with a mask of its own replaces it, and a count resets it.
---@param mask tilekey.Mask
function Core:set_vector_mask(mask) end

---Makes later casts from int32 to float16 multiply by `scale`.
---@param scale number
function Core:set_deq_scale(scale) end

---While it is on, float16, int16 and int32 results clamp, and NaN becomes 0.
---@param on boolean
function Core:set_saturation(on) end

---TransDataTo5HD: transposes the 16 blocks at `src`, as rows, into the 16 blocks at `dst`.
---@param dst tilekey.View[]
---@param src tilekey.View[]
---@param how? tilekey.Transposition
function Core:trans_data_to_5hd(dst, src, how) end

---MrgSort: merges up to four lists of `sort`'s records. Returns how many of each list it took.
---@param dst tilekey.View
---@param lists [tilekey.View, integer][] each list, and how many records it has
---@param how? { repeats?: integer, until_exhausted?: boolean }
---@return integer ...
function Core:merge_sort(dst, lists, how) end

-- The rest is generated: build/tests/vector/vector-reference lua/meta/vector.lua --write

---Add: src0 + src1.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:add(dst, src0, src1, count) end

---Sub: src0 - src1.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:sub(dst, src0, src1, count) end

---Mul: src0 times src1.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:mul(dst, src0, src1, count) end

---Div: src0 / src1; integers round toward 0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:div(dst, src0, src1, count) end

---Max: the larger; NaN if either is, and +0 over -0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:max(dst, src0, src1, count) end

---Min: the smaller; NaN if either is, and -0 under +0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:min(dst, src0, src1, count) end

---And: bitwise and; except on the 950, 32-bit dtypes count 16-bit lanes.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:bit_and(dst, src0, src1, count) end

---Or: bitwise or, counted as for And.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:bit_or(dst, src0, src1, count) end

---Adds: src0 + scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:adds(dst, src0, scalar, count) end

---Subs: src0 - scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:subs(dst, src0, scalar, count) end

---Muls: src0 times scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:muls(dst, src0, scalar, count) end

---Divs: src0 / scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:divs(dst, src0, scalar, count) end

---Maxs: Max with a scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:maxs(dst, src0, scalar, count) end

---Mins: Min with a scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:mins(dst, src0, scalar, count) end

---Axpy: dst + src0 times scalar; dst may be float32 for a float16 src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:axpy(dst, src0, scalar, count) end

---ShiftLeft: src0 shifted left by scalar; a signed value keeps its sign bit.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:shift_left(dst, src0, scalar, count) end

---ShiftRight: src0 shifted right by scalar, arithmetically if signed.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:shift_right(dst, src0, scalar, count) end

---Abs: the magnitude.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:abs(dst, src0, count) end

---Relu: src0, or +0 where that is not above 0; NaN stays.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:relu(dst, src0, count) end

---Not: every bit flipped.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:bit_not(dst, src0, count) end

---Floor: the whole number at or below.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:floor(dst, src0, count) end

---Sqrt: the square root; -0 stays.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:sqrt(dst, src0, count) end

---Rsqrt: 1 over the square root; the device's is much coarser.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:rsqrt(dst, src0, count) end

---Reciprocal: 1 / src0; the device's is much coarser.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:reciprocal(dst, src0, count) end

---Exp: e to the power of src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:exp(dst, src0, count) end

---Ln: the natural logarithm; -inf for either zero.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:ln(dst, src0, count) end

---Tanh: the hyperbolic tangent.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:tanh(dst, src0, count) end

---Sigmoid: 1 / (1 + exp(-src0)).
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:sigmoid(dst, src0, count) end

---Copy: src0 unchanged.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:copy(dst, src0, count) end

---Duplicate: scalar in every lane.
---@param dst tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:duplicate(dst, scalar, count) end

---@alias tilekey.Rounding "none"|"rint"|"floor"|"ceil"|"round"|"trunc"|"odd"|"hybrid"

---Cast: src0 in the dtype of dst.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.Rounding
---@param count tilekey.Extent
function Core:cast(dst, src0, mode, count) end

---@alias tilekey.Relation "lt"|"gt"|"eq"|"le"|"ge"|"ne"

---Compare: a bit for each element.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param mode tilekey.Relation
---@param count tilekey.Extent
function Core:compare(dst, src0, src1, mode, count) end

---CompareScalar: Compare with a scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param mode tilekey.Relation
---@param count tilekey.Extent
function Core:compare_scalar(dst, src0, scalar, mode, count) end

---Select: src0 where the element's bit is set, else src1 (mode 2).
---@param dst tilekey.View
---@param bits tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:select(dst, bits, src0, src1, count) end

---Select: src0 where the element's bit is set, else scalar (mode 1).
---@param dst tilekey.View
---@param bits tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:select_scalar(dst, bits, src0, scalar, count) end

---Select: Select, with the first repeat's bits in every repeat (mode 0).
---@param dst tilekey.View
---@param bits tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:select_repeat(dst, bits, src0, src1, count) end

---ReduceSum: the sum.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scratch tilekey.View?
---@param count tilekey.Extent
function Core:reduce_sum(dst, src0, scratch, count) end

---ReduceMax: the first of the largest, or the first NaN.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scratch tilekey.View?
---@param mode tilekey.Order
---@param count tilekey.Extent
function Core:reduce_max(dst, src0, scratch, mode, count) end

---ReduceMin: the first of the least, or the first NaN.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scratch tilekey.View?
---@param mode tilekey.Order
---@param count tilekey.Extent
function Core:reduce_min(dst, src0, scratch, mode, count) end

---WholeReduceSum: the sum of each repeat.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:whole_reduce_sum(dst, src0, count) end

---@alias tilekey.Order "value"|"value_index"|"index_value"|"index"

---WholeReduceMax: ReduceMax of each repeat, with the lane as index.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.Order
---@param count tilekey.Extent
function Core:whole_reduce_max(dst, src0, mode, count) end

---WholeReduceMin: ReduceMin of each repeat, with the lane as index.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.Order
---@param count tilekey.Extent
function Core:whole_reduce_min(dst, src0, mode, count) end

---BlockReduceSum: the sum of each block.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:block_reduce_sum(dst, src0, count) end

---BlockReduceMax: the largest of each block.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:block_reduce_max(dst, src0, count) end

---BlockReduceMin: the least of each block.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:block_reduce_min(dst, src0, count) end

---CreateVecIndex: scalar + i.
---@param dst tilekey.View
---@param scalar number
---@param count integer
function Core:create_vec_index(dst, scalar, count) end

---ArithProgression: scalar + i times step.
---@param dst tilekey.View
---@param scalar number
---@param step number
---@param count integer
function Core:arith_progression(dst, scalar, step, count) end

---Brcb: a block of copies of each element; a repeat takes eight.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:brcb(dst, src0, count) end

---Gather: the element of src0 at byte scalar + src1, which is uint32.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:gather(dst, src0, src1, scalar, count) end

---@alias tilekey.Pattern "even"|"odd"|"first"|"second"|"third"|"fourth"|"all"|1|2|3|4|5|6|7

---GatherMask: the elements that a pattern keeps, packed.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.Pattern
---@param count tilekey.Extent
---@return integer kept
function Core:gather_mask(dst, src0, mode, count) end

---GatherMask: the elements whose bit is set, packed.
---@param dst tilekey.View
---@param bits tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
---@return integer kept
function Core:gather_mask_bits(dst, bits, src0, count) end

---Sort: 8-byte records of a score and its uint32 index from src1, descending.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count integer
function Core:sort(dst, src0, src1, count) end

---LeakyRelu: src0, times scalar where it is below 0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:leaky_relu(dst, src0, scalar, count) end

---MulAddDst: dst + src0 times src1; dst may be float32 for float16 sources.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:mul_add_dst(dst, src0, src1, count) end

---FusedMulAdd: src0 times dst, plus src1.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:fused_mul_add(dst, src0, src1, count) end

---FusedMulAddRelu: Relu of FusedMulAdd.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:fused_mul_add_relu(dst, src0, src1, count) end

---AddRelu: Relu of src0 + src1.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:add_relu(dst, src0, src1, count) end

---SubRelu: Relu of src0 - src1.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:sub_relu(dst, src0, src1, count) end

---Neg: -src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:neg(dst, src0, count) end

---Ands: And with a scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:bit_ands(dst, src0, scalar, count) end

---Ors: Or with a scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:bit_ors(dst, src0, scalar, count) end

---Subs: scalar - src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:rsubs(dst, src0, scalar, count) end

---Divs: scalar / src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:rdivs(dst, src0, scalar, count) end

---PairReduceSum: the sum of each two neighbours.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:pair_reduce_sum(dst, src0, count) end

---Gatherb: the block of src0 at byte src1, which is uint32; it counts blocks.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:gather_blocks(dst, src0, src1, count) end

---Scatter: src0, each at byte scalar + src1 of dst; src1 is uint32.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:scatter(dst, src0, src1, scalar, count) end

---Sort32: Sort of each 32 scores on their own.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count integer
function Core:sort32(dst, src0, src1, count) end

---Sin: the sine.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:sin(dst, src0, count) end

---Cos: the cosine.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:cos(dst, src0, count) end

---Tan: the tangent.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:tan(dst, src0, count) end

---Asin: the inverse of Sin.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:asin(dst, src0, count) end

---Acos: the inverse of Cos.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:acos(dst, src0, count) end

---Atan: the inverse of Tan.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:atan(dst, src0, count) end

---Sinh: the hyperbolic sine.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:sinh(dst, src0, count) end

---Cosh: the hyperbolic cosine.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:cosh(dst, src0, count) end

---Asinh: the inverse of Sinh.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:asinh(dst, src0, count) end

---Acosh: the inverse of Cosh.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:acosh(dst, src0, count) end

---Atanh: the inverse of Tanh.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:atanh(dst, src0, count) end

---Erf: the error function.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:erf(dst, src0, count) end

---Erfc: 1 - Erf.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:erfc(dst, src0, count) end

---Log2: the logarithm to base 2.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:log2(dst, src0, count) end

---Log10: the logarithm to base 10.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:log10(dst, src0, count) end

---Ceil: the whole number at or above.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:ceil(dst, src0, count) end

---Round: the nearest whole number, ties to even.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:round(dst, src0, count) end

---Trunc: the whole number toward 0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:trunc(dst, src0, count) end

---Frac: src0 less its Trunc.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:frac(dst, src0, count) end

---Sign: -1, 0 or 1; 0 for NaN.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:sign(dst, src0, count) end

---Gelu: Gelu's approximation by Tanh.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:gelu(dst, src0, count) end

---FasterGelu: Swish with a scalar of 1.702.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:faster_gelu(dst, src0, count) end

---FasterGeluV2: Gelu, with a parabola for Erf.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:faster_gelu_v2(dst, src0, count) end

---Silu: src0 times its Sigmoid.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param count tilekey.Extent
function Core:silu(dst, src0, count) end

---Swish: src0 / (1 + exp(-scalar times src0)).
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:swish(dst, src0, scalar, count) end

---Power: src0 to the power of src1.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:power(dst, src0, src1, count) end

---Power: src0 to the power of scalar.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:powers(dst, src0, scalar, count) end

---Power: scalar to the power of src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:rpowers(dst, src0, scalar, count) end

---Fmod: the remainder of src0 / src1, with the sign of src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:fmod(dst, src0, src1, count) end

---Xor: bitwise exclusive or.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:bit_xor(dst, src0, src1, count) end

---Broadcast: each of count rows of length elements, repeated to fill pitch; dst may be src0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param length integer
---@param pitch integer
---@param count integer
function Core:broadcast_rows(dst, src0, length, pitch, count) end

---@alias tilekey.Reducer "sum"|"mean"|"max"|"min"|"product"

---ReduceAR: an element for each of count rows, which have length elements and are pitch apart.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.Reducer
---@param length integer
---@param pitch integer
---@param count integer
function Core:reduce_rows(dst, src0, mode, length, pitch, count) end

---ReduceRA: an element for each column of such rows.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.Reducer
---@param length integer
---@param pitch integer
---@param count integer
function Core:reduce_columns(dst, src0, mode, length, pitch, count) end

---Sum: as ReduceAR, which takes more scratch.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.Reducer
---@param length integer
---@param pitch integer
---@param count integer
function Core:sum_rows(dst, src0, mode, length, pitch, count) end

---@alias tilekey.SoftmaxPart "values"|"largest"|"sum"

---SoftMax: exp(src0 - largest) / sum in each such row; or a block of its largest, or of that sum.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param mode tilekey.SoftmaxPart
---@param length integer
---@param pitch integer
---@param count integer
function Core:softmax(dst, src0, mode, length, pitch, count) end

---Prelu: src0, times src1 where it is below 0.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:prelu(dst, src0, src1, count) end

---AddReluCast: AddRelu in the dtype of dst.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:add_relu_cast(dst, src0, src1, count) end

---SubReluCast: SubRelu in the dtype of dst.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:sub_relu_cast(dst, src0, src1, count) end

---AddDeqRelu: Relu of src0 + src1 as float16, which set_deq_scale scales.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:add_deq_relu(dst, src0, src1, count) end

---MulCast: Mul in the dtype of dst.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param count tilekey.Extent
function Core:mul_cast(dst, src0, src1, count) end

---MulsCast: Muls in the dtype of dst.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param scalar number
---@param count tilekey.Extent
function Core:muls_cast(dst, src0, scalar, count) end

---@alias tilekey.Half "first"|"second"

---Interleave: a half of the elements of src0 and src1 by turns.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param mode tilekey.Half
---@param count integer
function Core:interleave(dst, src0, src1, mode, count) end

---DeInterleave: of src0 and then src1, the even elements as the first half, or the odd ones.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param src1 tilekey.View
---@param mode tilekey.Half
---@param count integer
function Core:deinterleave(dst, src0, src1, mode, count) end

---Transpose: the columns of such rows, as packed rows.
---@param dst tilekey.View
---@param src0 tilekey.View
---@param length integer
---@param pitch integer
---@param count integer
function Core:transpose(dst, src0, length, pitch, count) end
