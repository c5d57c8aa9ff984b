import { takeUniqueName } from '../codec/layoutText';
import { isReserved, wordsOf } from '../codegen/names';
import { HELPERS } from './helpers';

/** What printed code refers to, and a name from the source would hide. */
const PREDECLARED = new Set(
  (
    'abs acos acosh all any array asin asinh atan atan2 atanh bitcast ceil clamp cos cosh countLeadingZeros ' +
    'countOneBits countTrailingZeros cross distance dot exp exp2 extractBits f32 faceForward firstLeadingBit ' +
    'firstTrailingBit floor fma fract frexp function i32 insertBits inverseSqrt ldexp log log2 max min mix ' +
    'normalize pow ptr read_write reflect refract reverseBits round select sign sin sinh smoothstep sqrt step ' +
    'storage tan tanh transpose trunc u32 NULL Self main inputs outputs'
  ).split(' '),
);

/** Vector and matrix types, the packing built-ins, and the functions that convert a format. */
const FAMILIES = /^(?:vec\d|mat\dx\d)[a-z]?$|^(?:un)?pack\dx|Format$/;

/** A valid WGSL name that is as close to the text as it can be. Nothing else of a user's text is ever printed. */
export function identifier(text: string, fallback: string): string {
  const name = wordsOf(text).join('_').replace(/^\d/, 'n$&') || fallback;
  const taken = isReserved(name) || PREDECLARED.has(name) || FAMILIES.test(name) || HELPERS.has(name);
  return taken ? `${name}_` : name;
}

/** Names for one shader. No local hides a declaration of the module, whichever of the two is named first. */
export class Names {
  private readonly inModule = new Set<string>();
  private readonly anywhere = new Set<string>();

  global(text: string, fallback: string): string {
    const name = this.free(identifier(text, fallback), (each) => this.anywhere.has(each));
    this.inModule.add(name);
    return name;
  }

  /** `locals` holds the names of one function. */
  local(text: string, locals: Set<string>): string {
    const name = this.free(identifier(text, 't'), (each) => this.inModule.has(each) || locals.has(each));
    locals.add(name);
    return name;
  }

  /** A bare number after a name could make a built-in of it, as of `exp` or `f3`. */
  private free(stem: string, isTaken: (name: string) => boolean): string {
    let name = stem;
    for (let count = 2; isTaken(name); count++) name = stem === 't' ? `t${count}` : `${stem}_${count}`;
    this.anywhere.add(name);
    return name;
  }
}

export function memberNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => takeUniqueName(identifier(name, 'member'), taken));
}
