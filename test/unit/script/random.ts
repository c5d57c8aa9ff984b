import fc from 'fast-check';

// Random programs. Every loop is short, and a function calls only those before it, so each one ends.

const NUMBERS = [
  '0',
  '1',
  '2',
  '3',
  '7',
  '8',
  '16',
  '24',
  '31',
  '32',
  '255',
  '0xff00',
  '0x80000000',
  '0xffffffff',
  '0.5',
  '2.5',
  '1e10',
];
const OPERATORS = [
  '+',
  '-',
  '*',
  '/',
  '%',
  '&',
  '|',
  '^',
  '<<',
  '>>',
  '>>>',
  '<',
  '<=',
  '>',
  '===',
  '!==',
  '&&',
  '||',
];
const UPDATES = ['=', '+=', '-=', '*=', '|=', '&=', '^=', '<<=', '>>=', '>>>=', '||=', '&&='];
const CALLS = ['Math.floor', 'Math.round', 'Math.abs', 'Math.fround', 'Math.clz32', 'Math.sign'];
const TARGETS = [
  'a',
  'b',
  'c',
  'list[0]',
  'list[1]',
  'box.x',
  'box.y',
  'bytes[1]',
  'bytes[6]',
  'words[0]',
  'clamped[0]',
];

const pick = (choices: readonly string[]) => fc.constantFrom(...choices);

/** Joins fixed text and the text that generators give. */
function code(parts: TemplateStringsArray, ...holes: fc.Arbitrary<string>[]) {
  return fc.tuple(...holes).map((texts) => String.raw(parts, ...texts));
}

function expressions(callees: readonly string[], depth: number): fc.Arbitrary<string> {
  const target = pick(TARGETS);
  const leaf = fc.oneof(pick(NUMBERS), target, pick(['a', 'b']));
  if (!depth) return leaf;
  const inner = expressions(callees, depth - 1);
  return fc.oneof(
    leaf,
    code`(${inner} ${pick(OPERATORS)} ${inner})`,
    code`(${inner} ${pick(OPERATORS)} ${inner} ${pick(OPERATORS)} ${inner})`,
    code`${pick(['- ', '~', '!', '+ '])}${inner}`,
    code`(${inner} ? ${inner} : ${inner})`,
    code`(${target} ${pick(UPDATES)} ${inner})`,
    code`${target}${pick(['++', '--'])}`,
    code`${pick(CALLS)}(${inner})`,
    code`${pick(['Math.min', 'Math.max', 'Math.imul', ...callees, ...callees])}(${inner}, ${inner})`,
    code`${pick(['list', 'words'])}[${inner} & 1]`,
    code`view.${pick(['getInt16', 'getUint32', 'getInt8'])}(${pick(['0', '1', '3'])}, ${pick(['true', 'false'])})`,
    code`list.reduce((sum, each) => sum + each * ${inner}, 0)`,
  );
}

function statements(callees: readonly string[], depth: number, inLoop: boolean): fc.Arbitrary<string> {
  const value = expressions(callees, 2);
  const simple = [
    code`${pick(TARGETS)} ${pick(UPDATES)} ${value};`,
    code`${pick(TARGETS)} ${pick(UPDATES)} ${value};`,
    code`${pick(['list', 'bytes'])}[${value} & 1] = ${value};`,
    code`[a, b] = [b, ${value}];`,
    code`view.${pick(['setInt16', 'setUint32'])}(${pick(['0', '2', '3'])}, ${value}, ${pick(['true', 'false'])});`,
    code`if (${value} === ${value}) return ${value};`,
    ...(inLoop ? [code`if (${value}) ${pick(['break', 'continue'])};`] : []),
  ];
  const nested = () => {
    const [body, loop] = [inLoop, true].map((each) => statements(callees, depth - 1, each));
    return [
      code`if (${value}) { ${body} } else { ${body} }`,
      code`for (let i = 0; i < ${pick(['3', '(a & 3) && i < 3'])}; i++) { c += i; ${loop} }`,
      code`{ let n = 0; do { ${loop} } while (++n < 2); }`,
      code`for (const each of [${value}, 2]) { c ^= each; ${loop} }`,
      code`switch (${value} & 3) { case 0: ${body} case 1: ${body} break; default: ${body} }`,
      code`{ const change = (by) => { ${statements(callees, depth - 1, false)} return (c += by); }; change(1); b += change(${value}); }`,
    ];
  };
  return fc
    .array(fc.oneof(...simple, ...(depth ? nested() : [])), { minLength: 1, maxLength: 3 })
    .map((lines) => lines.join('\n'));
}

function definitions(name: string, callees: readonly string[], depth: number): fc.Arbitrary<string> {
  const locals = `let c = 1;
    const list = [a, 5], box = { x: b, y: 2 }, clamped = new Uint8ClampedArray(1);
    const bytes = new Uint8Array(8), words = new Int32Array(bytes.buffer), view = new DataView(bytes.buffer);`;
  const result = name === 'main' ? `[${TARGETS.join()}]` : 'a ^ c ^ box.x';
  return statements(callees, depth, false).map(
    (body) => `function ${name}(a, b) {\n${locals}\n${body}\nreturn ${result};\n}\n`,
  );
}

/** A script whose function `main` takes two numbers. */
export const programs = code`${definitions('helper', [], 1)}${definitions('main', ['helper'], 2)}`;
