// The WGSL functions that stand in for operations which WGSL lacks, or defines otherwise than other languages.

/** The passes that all the loops of one run share. Mesa's software driver silently ends loops after 65,535. */
export const MOST_PASSES = 50_000;

/** The status of a run that did not finish is this, plus the index of its cause. No damaged 0 looks like it. */
export const STOPPED = 0x5709_0000;

const CONTROL = `
var<private> stoppedAt: u32;

fn stopRun(cause: u32) {
  if (stoppedAt == 0u) { stoppedAt = 0x${STOPPED.toString(16)}u + cause; }
}

var<private> passesMade: u32;

fn mayRepeat() -> bool {
  passesMade += 1u;
  if (passesMade > ${MOST_PASSES}u) { stopRun(0u); }
  return stoppedAt == 0u;
}`;

const FLOATS = `
fn fromBits(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

fn magnitudeBits(x: f32) -> u32 {
  return bitcast<u32>(x) & 0x7FFFFFFFu;
}

fn isNan(x: f32) -> bool {
  return magnitudeBits(x) > 0x7F800000u;
}

fn isInfinite(x: f32) -> bool {
  return magnitudeBits(x) == 0x7F800000u;
}

fn copySign(x: f32, signed: f32) -> f32 {
  return bitcast<f32>(magnitudeBits(x) | (bitcast<u32>(signed) & 0x80000000u));
}

fn roundAway(x: f32) -> f32 {
  return select(trunc(x), trunc(x) + sign(x), abs(x - trunc(x)) >= 0.5);
}

fn roundUp(x: f32) -> f32 {
  return select(round(x), ceil(x), abs(x - trunc(x)) == 0.5);
}

fn signedPow(x: f32, y: f32) -> f32 {
  if (y == 0.0) { return 1.0; }
  if (x == 0.0 && y > 0.0) { return 0.0; }
  let odd = fract(y * 0.5) != 0.0;
  return pow(abs(x), y) * select(1.0, -1.0, x < 0.0 && odd);
}

fn cubeRoot(x: f32) -> f32 {
  return sign(x) * signedPow(abs(x), 1.0 / 3.0);
}

fn timesPowerOfTwo(x: f32, exponent: i32) -> f32 {
  let whole = clamp(exponent, -300, 300);
  let third = whole / 3;
  return ldexp(ldexp(ldexp(x, third), third), whole - 2 * third);
}

fn saturatedU32(x: f32) -> u32 {
  if (isNan(x)) { return 0u; }
  return select(u32(max(x, 0.0)), 0xFFFFFFFFu, x >= 4294967296.0);
}

fn saturatedI32(x: f32) -> i32 {
  if (isNan(x)) { return 0; }
  return select(i32(max(x, -2147483648.0)), 2147483647, x >= 2147483648.0);
}

fn halfTowardZero(x: f32) -> u32 {
  let magnitude = magnitudeBits(x);
  let signBit = (bitcast<u32>(x) >> 31u) << 15u;
  if (magnitude >= 0x7F800000u) { return signBit | select(0x7C00u, 0x7E00u, isNan(x)); }
  if (magnitude < 0x38800000u) { return signBit | u32(abs(x) * 16777216.0); }
  return signBit | min((magnitude - 0x38000000u) >> 13u, 0x7BFFu);
}

fn halfTiesAway(x: f32) -> u32 {
  let magnitude = magnitudeBits(x);
  let signBit = (bitcast<u32>(x) >> 31u) << 15u;
  if (isNan(x)) { return 0x7E00u; }
  if (magnitude < 0x38800000u) { return signBit | ((u32(abs(x) * 33554432.0) + 1u) >> 1u); }
  return signBit | min((magnitude - 0x37FFF000u) >> 13u, 0x7C00u);
}

fn glmSmallFloatBits(x: f32, width: u32) -> u32 {
  if (x == 0.0) { return 0u; }
  if (isNan(x)) { return 0xFFFFFFFFu; }
  if (isInfinite(x)) { return 31u << (width - 5u); }
  return (bitcast<u32>(x) - 0x38000000u) >> (28u - width);
}

fn glmSmallFloat(bits: u32, width: u32) -> f32 {
  let mask = (1u << width) - 1u;
  if (bits == 0u) { return 0.0; }
  if (bits == mask || bits == (31u << (width - 5u))) { return -1.0; }
  return bitcast<f32>(((bits & mask) << (28u - width)) + 0x38000000u);
}`;

/** A 64-bit integer is a vec2u of its low and high words. */
const WIDE_INTEGERS = `
fn signExtend64(x: i32) -> vec2u {
  return vec2u(u32(x), u32(x >> 31u));
}

fn add64(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn subtract64(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn negate64(a: vec2u) -> vec2u {
  return subtract64(vec2u(), a);
}

fn multiply64(a: vec2u, b: vec2u) -> vec2u {
  let low = vec2u(a.x, b.x) & vec2u(0xFFFFu);
  let high = vec2u(a.x, b.x) >> vec2u(16u);
  let first = high.x * low.y + ((low.x * low.y) >> 16u);
  let second = low.x * high.y + (first & 0xFFFFu);
  return vec2u(a.x * b.x, high.x * high.y + (first >> 16u) + (second >> 16u) + a.x * b.y + a.y * b.x);
}

fn equal64(a: vec2u, b: vec2u) -> bool {
  return all(a == b);
}

fn lessU64(a: vec2u, b: vec2u) -> bool {
  return select((a.y < b.y), (a.x < b.x), a.y == b.y);
}

fn lessI64(a: vec2u, b: vec2u) -> bool {
  return select((i32(a.y) < i32(b.y)), (a.x < b.x), a.y == b.y);
}

fn signBits64(a: vec2u) -> vec2u {
  return vec2u(u32(i32(a.y) >> 31u));
}

fn absI64(a: vec2u) -> vec2u {
  return select(a, negate64(a), i32(a.y) < 0);
}

fn shiftLeft64(a: vec2u, count: u32) -> vec2u {
  if ((count & 32u) != 0u) { return vec2u(0u, a.x << count); }
  return vec2u(a.x << count, (a.y << count) | ((a.x >> 1u) >> ~count));
}

fn shiftRightU64(a: vec2u, count: u32) -> vec2u {
  if ((count & 32u) != 0u) { return vec2u(a.y >> count, 0u); }
  return vec2u((a.x >> count) | ((a.y << 1u) << ~count), a.y >> count);
}

fn shiftRightI64(a: vec2u, count: u32) -> vec2u {
  return shiftRightU64(a ^ signBits64(a), count) ^ signBits64(a);
}

fn divideU64(a: vec2u, b: vec2u) -> vec2u {
  var rest = a;
  var quotient = vec2u();
  for (var bit = 63; bit >= 0; bit--) {
    if (!lessU64(shiftRightU64(rest, u32(bit)), b)) {
      rest = subtract64(rest, shiftLeft64(b, u32(bit)));
      quotient |= shiftLeft64(vec2u(1u, 0u), u32(bit));
    }
  }
  return quotient;
}

fn divideI64(a: vec2u, b: vec2u) -> vec2u {
  let quotient = divideU64(absI64(a), absI64(b));
  return select(quotient, negate64(quotient), i32(a.y ^ b.y) < 0);
}

fn extractU64(a: vec2u, offset: u32, count: u32) -> vec2u {
  return select(shiftRightU64(shiftLeft64(a, 64u - offset - count), 64u - count), vec2u(), count == 0u);
}

fn extractI64(a: vec2u, offset: u32, count: u32) -> vec2u {
  return select(shiftRightI64(shiftLeft64(a, 64u - offset - count), 64u - count), vec2u(), count == 0u);
}

fn insert64(a: vec2u, bits: vec2u, offset: u32, count: u32) -> vec2u {
  let mask = shiftLeft64(extractU64(~vec2u(), 0u, count), offset);
  return (a & ~mask) | (shiftLeft64(bits, offset) & mask);
}

fn reverseBits64(a: vec2u) -> vec2u {
  return reverseBits(a.yx);
}

fn countOnes64(a: vec2u) -> u32 {
  return countOneBits(a.x) + countOneBits(a.y);
}

fn leadingZeros64(a: vec2u) -> u32 {
  return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

fn trailingZeros64(a: vec2u) -> u32 {
  return select(countTrailingZeros(a.x), 32u + countTrailingZeros(a.y), a.x == 0u);
}

fn lowestBit64(a: vec2u) -> i32 {
  return select(i32(trailingZeros64(a)), -1, equal64(a, vec2u()));
}

fn highestBitU64(a: vec2u) -> i32 {
  return 63 - i32(leadingZeros64(a));
}

fn highestBitI64(a: vec2u) -> i32 {
  return highestBitU64(a ^ signBits64(a));
}

fn floatOfU64(a: vec2u) -> f32 {
  let dropped = 32u - countLeadingZeros(a.y);
  let sticky = u32(trailingZeros64(a) < dropped);
  return ldexp(f32(shiftRightU64(a, dropped).x | sticky), i32(dropped));
}

fn floatOfI64(a: vec2u) -> f32 {
  return floatOfU64(absI64(a)) * select(1.0, -1.0, i32(a.y) < 0);
}

fn saturatedU64(x: f32) -> vec2u {
  if (isNan(x) || x < 1.0) { return vec2u(); }
  if (x >= 0x1p64f) { return ~vec2u(); }
  let significand = vec2u((bitcast<u32>(x) & 0x7FFFFFu) | 0x800000u, 0u);
  let exponent = bitcast<u32>(x) >> 23u;
  return select(shiftRightU64(significand, 150u - exponent), shiftLeft64(significand, exponent - 150u), exponent > 150u);
}

fn saturatedI64(x: f32) -> vec2u {
  if (x >= 0x1p63f) { return vec2u(0xFFFFFFFFu, 0x7FFFFFFFu); }
  let magnitude = saturatedU64(min(abs(x), 0x1p63f));
  return select(select(magnitude, negate64(magnitude), x < 0.0), vec2u(), isNan(x));
}`;

/** Each declaration by its name. */
export const HELPERS: ReadonlyMap<string, string> = new Map(
  [CONTROL, FLOATS, WIDE_INTEGERS]
    .flatMap((group) => group.trim().split('\n\n'))
    .map((declaration) => [/ (\w+)/.exec(declaration)![1], declaration]),
);
