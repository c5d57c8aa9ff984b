/** Whether a value that came from JSON is of the right kind. */
export type Check = (value: unknown) => boolean;

/** One check for each key, so that the compiler notices a key without one. */
export type Checks<T> = { readonly [Key in keyof T]-?: Check };

export const isText: Check = (value) => typeof value === 'string';
export const isBoolean: Check = (value) => typeof value === 'boolean';
export const isHexWord: Check = (value) => typeof value === 'string' && /^0x[\da-f]{1,16}$/i.test(value);

export function optional(check: Check): Check {
  return (value) => value === undefined || check(value);
}

export function whole(least: number, most: number = Infinity): Check {
  return (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most;
}

export function oneOf(...allowed: unknown[]): Check {
  return (value) => allowed.includes(value);
}

export function listOf(check: Check, least: number = 0, most: number = Infinity): Check {
  return (value) => Array.isArray(value) && whole(least, most)(value.length) && value.every(check);
}

/** Keys that have no check are ignored. */
export function hasShape<T>(value: unknown, checks: Checks<T>): value is T {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries<Check>(checks).every(([key, check]) => check(Reflect.get(value, key)));
}
