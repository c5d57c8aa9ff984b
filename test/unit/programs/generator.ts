import type { Dialect, Type } from './dialects';
import { Expressions, type Place } from './expressions';

export interface RandomProgram {
  readonly text: string;
  /** A function of two words that gives a word. Its variables named `seen…` are there to be watched. */
  readonly entry: string;
}

interface Callee {
  readonly name: string;
  readonly returns: Type;
  readonly takes: Type;
  /** What goes before each argument that it may change. */
  readonly prefixes: readonly string[];
}

interface Within {
  readonly depth: number;
  readonly loop?: boolean;
}

/** Draws a program that ends: every loop is short, and a function calls only those before it. */
class Generator extends Expressions {
  private readonly callees: Callee[] = [];
  private names = 0;
  private returns: Type = 'u32';
  private inEntry = false;
  /** The program calls functions that it does not define: `keep`, `poke`, `fill` and `bump`. */
  open = false;
  /** Sets the names of one program apart from those of others in the same shader. */
  tag = '';

  private name(stem: string) {
    return `${stem}${this.names++}${this.tag}`;
  }

  private local(type: Type, name: string, value: string) {
    return this.dialect.local(this.dialect.types[type]!, name, value);
  }

  private target() {
    return this.pick(this.places.filter(({ fixed }) => !fixed));
  }

  private addressable() {
    return this.spelled(this.pick(this.places.filter((each) => each.addressable && each.type === 'u32')));
  }

  private assignment() {
    const place = this.target();
    const { type } = place;
    const compound = type[0] === 'f' ? ['+', '-'] : ['|', '&', '^', ...(type[0] === 'u' ? ['+', '-'] : [])];
    const operator = this.below(3) ? '' : this.pick(compound);
    // C++ converts by itself.
    const from =
      this.dialect.id === 'cpp' && type[0] === 'u' && !operator
        ? this.pick(['i8', 'i64', type] as const)
        : type;
    if (type === 'u32' && !this.below(8)) return `${this.spelled(place)}${this.pick(['++', '--'])};`;
    return `${this.spelled(place)} ${operator}= ${this.operand(from, 2)};`;
  }

  private watch(place: Place = this.pick(this.places)) {
    if (!this.inEntry || this.dialect.id !== 'cpp') return '';
    return this.local(place.type, this.name('seen'), this.spelled(place));
  }

  private call() {
    const { name, returns, takes, prefixes } = this.pick(this.callees);
    const args = [this.operand(takes, 1), ...prefixes.map((prefix) => prefix + this.addressable())];
    const call = `${name}(${args.join(', ')})`;
    if (!this.below(4))
      return `if (${this.test(0)} ${this.pick(['&&', '||'])} (${call}) > ${this.literal(returns)}) { ${this.assignment()} }`;
    const result = this.name('r');
    const place = this.target();
    return `${this.local(returns, result, call)} ${this.spelled(place)} = ${this.converted(returns, place.type, result)};`;
  }

  private loop({ depth }: Within) {
    const counter = this.name('i');
    const long = this.inEntry && depth === 0 && !this.below(6);
    const limit = long ? '66u' : this.below(2) ? `${this.below(4)}u` : `(${this.value('u32', 0)} & 3u)`;
    const start = this.local('u32', counter, '0u');
    this.places.push({ type: 'u32', text: counter, fixed: true });
    const body = this.block({ depth: depth + (long ? 3 : 1), loop: true });
    this.places.pop();
    const goesOn = `${counter} < ${limit}`;
    return this.pick([
      `for (${start} ${goesOn}; ${counter}++) {\n${body}\n}`,
      `${start} while (${goesOn}) { ${counter}++;\n${body}\n}`,
      `${start} for (;;) { if (!(${goesOn})) { break; } ${counter} += 1u;\n${body}\n}`,
      this.dialect.id === 'wgsl'
        ? `${start} loop {\n${body}\ncontinuing { ${counter}++; break if !(${goesOn}); } }`
        : `${start} do {\n${body}\n} while (++${goesOn});`,
    ]);
  }

  private switch(within: Within) {
    const labels = [['0u'], ['1u', '3u'], ['2u']];
    const { id } = this.dialect;
    if (id === 'wgsl' || this.below(2)) labels.splice(this.below(4), 0, []);
    const cases = labels.map((values) => {
      const body = this.block({ ...within, depth: within.depth + 2 });
      if (id === 'wgsl') return `${values.length ? `case ${values.join(', ')}` : 'default'}: { ${body} }`;
      const head = values.map((value) => `case ${value}:`).join(' ') || 'default:';
      return `${head} { ${body} } ${this.below(3) ? 'break;' : ''}`;
    });
    return `switch (${this.value('u32', 0)} % 5u) {\n${cases.join('\n')}\n}`;
  }

  private jump({ loop }: Within) {
    const jump =
      loop && this.below(4) ? this.pick(['break;', 'continue;']) : `return ${this.operand(this.returns, 1)};`;
    return `if (${loop ? this.test() : `${this.test(0)} && ${this.test(0)}`}) { ${this.assignment()} ${jump} }`;
  }

  private pointing() {
    const address = () => `&${this.addressable()}`;
    return this.pick([
      () => `p = ${address()};`,
      () => `p = ${this.test(0)} ? ${address()} : ${address()};`,
      () => `*p = ${this.operand('u32', 0)};`,
      () => `std::memcpy(${address()}, &record.n, 4);`,
    ])();
  }

  /** Only the entry's variables live as long as a pointer that is kept. */
  private unknownCall() {
    const calls = [`poke();`, `fill(&${this.addressable()});`, `bump(${this.addressable()});`];
    return this.pick(this.inEntry ? [...calls, 'poke();', `keep(&${this.addressable()});`] : calls);
  }

  private statement(within: Within) {
    const inner = { ...within, depth: within.depth + 1 };
    const simple = [
      () => this.assignment(),
      () => this.assignment(),
      () => this.assignment(),
      () => this.jump(within),
      () => `record = ${this.record()};`,
      ...(this.callees.length ? [() => this.call()] : []),
      ...(this.dialect.id === 'cpp' ? [() => this.pointing()] : []),
      ...(this.open ? [() => this.unknownCall()] : []),
    ];
    const nested = [
      () => `if (${this.test()}) {\n${this.block(inner)}\n}`,
      () => `if (${this.test()}) {\n${this.block(inner)}\n} else {\n${this.block(inner)}\n}`,
      () => this.loop(within),
      () => this.loop(within),
      () => this.switch(within),
    ];
    return this.pick(within.depth < 2 ? [...simple, ...nested] : simple)();
  }

  private block(within: Within, length = 1 + this.below(3)): string {
    return Array.from({ length }, () => `${this.statement(within)} ${this.watch()}`).join('\n');
  }

  private record() {
    return this.dialect.record(`Record${this.tag}`, [this.operand('u32', 0), this.operand('i32', 0)]);
  }

  /** Declares a function's variables. */
  private variables() {
    const { id, array, local } = this.dialect;
    const words = () => Array.from({ length: 4 }, () => this.operand('u32', 0));
    const lines = (['u32', this.anyType(), this.anyType()] as const).map((type) => {
      const text = this.name('v');
      const line = this.local(type, text, this.operand(type, 1));
      this.places.push({ type, text, addressable: true });
      return line;
    });
    lines.push(local(`Record${this.tag}`, 'record', this.record()));
    this.places.push({ type: 'u32', text: 'record.m', addressable: true }, { type: 'i32', text: 'record.n' });
    if (!this.inEntry && id !== 'cpp') return lines;
    if (this.inEntry) {
      lines.push(array('list', words()));
      this.places.push({ type: 'u32', text: 'list[#]', addressable: true });
    }
    if (id === 'cpp') {
      lines.push(`uint32_t *p = &${this.addressable()};`);
      this.places.push({ type: 'u32', text: '(*p)', addressable: true });
    }
    if (!this.inEntry || this.below(2)) return lines;
    if (id === 'cpp') {
      lines.push('union { uint32_t word; uint8_t bytes[4]; } pun; pun.word = b;');
      this.places.push({ type: 'u32', text: 'pun.word' }, { type: 'u8', text: 'pun.bytes[#]' });
      this.places.push({ type: 'u32', text: 'record.low' }, { type: 'i32', text: 'record.high' });
    } else {
      const vector = id === 'wgsl' ? 'vec4u' : 'uvec4';
      lines.push(local(vector, 'lanes', `${vector}(${words().join(', ')}).wzxy`));
      this.places.push({ type: 'u32', text: 'lanes[#]' }, { type: 'u32', text: 'lanes.y' });
    }
    return lines;
  }

  private callee(globals: readonly Place[]) {
    const { head, parameter, passings, types, id } = this.dialect;
    const [name, returns, takes] = [this.name('f'), this.anyType(), this.anyType()];
    // WGSL forbids two pointers to one variable, and GLSL copies them back in no set order.
    const passed = (id === 'cpp' ? ['q', 'o'] : ['q']).map((each) => this.pick(passings)(types.u32!, each));
    this.returns = returns;
    this.places = [
      ...globals,
      { type: takes, text: 'x', fixed: true },
      ...passed.map(([, text]) => ({ type: 'u32' as const, text, addressable: true })),
    ];
    const body = [...this.variables(), this.block({ depth: 1 }), `return ${this.value(returns, 1)};`];
    this.callees.push({ name, returns, takes, prefixes: passed.map(([, , prefix]) => prefix) });
    const parameters = [parameter(types[takes]!, 'x'), ...passed.map(([declared]) => declared)];
    return `${head(name, types[returns]!, parameters)} {\n${body.join('\n')}\n}`;
  }

  program(): RandomProgram {
    const { head, parameter, global, struct, types, id } = this.dialect;
    const globals = (['u32', this.anyType()] as const).map((type, index): Place => ({
      type,
      text: `g${index}${this.tag}`,
      addressable: id === 'cpp',
    }));
    const callees = Array.from({ length: this.below(3) }, () => this.callee(globals));
    this.inEntry = true;
    this.returns = 'u32';
    this.places = ['a', 'b'].map((text) => ({ type: 'u32', text, fixed: true }));
    const body = globals.map(({ type, text }) => `${text} = ${this.operand(type, 1)};`);
    this.places.push(...globals);
    body.push(...this.variables(), this.block({ depth: 0 }, 3 + this.below(4)));
    const changing = this.places.filter(({ fixed }) => !fixed);
    const words = changing.map((place) => this.converted(place.type, 'u32', this.spelled(place)));
    body.push(
      ...changing.map((place) => this.watch(place)),
      `return ${words.reduce((hash, word) => `(${hash} * 31u + ${word})`)};`,
    );
    const entry = `run${this.tag}`;
    const parameters = ['a', 'b'].map((name) => parameter(types.u32!, name));
    const text = [
      struct(`Record${this.tag}`),
      ...globals.map(({ type, text: name }) => global(types[type]!, name)),
      ...callees,
      `${head(entry, types.u32!, parameters)} {\n${body.filter(Boolean).join('\n')}\n}\n`,
    ].join('\n');
    return { text, entry };
  }
}

/** With `open`, a C++ program also calls functions that it does not define. */
export function randomProgram(dialect: Dialect, seed: number, open = false) {
  const tag = dialect.id === 'cpp' ? '' : `_${seed}`;
  return Object.assign(new Generator(dialect, seed), { open, tag }).program();
}
