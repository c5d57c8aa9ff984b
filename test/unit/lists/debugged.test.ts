import assert from 'node:assert/strict';
import {
  completed,
  contentsOf,
  type Debugger,
  type Elements,
  type Variable,
  type VariablesRequest,
} from '../../../src/features/lists/debugged';

const SCOPE = { name: 'Locals', variablesReference: 1 };

function elements(count: number, type = 'unsigned int'): Variable[] {
  return Array.from({ length: count }, (_, at) => ({ name: `[${at}]`, value: String(at), type }));
}

/** An adapter whose scope holds `variable`, with the children given by reference from 2 up. */
function adapterOf(variable: Variable, children: Variable[][], { pages = true, cancelled = false } = {}) {
  const requests: VariablesRequest[] = [];
  const adapter: Debugger = {
    isCancelled: () => cancelled,
    async variables(request) {
      requests.push(request);
      const { variablesReference, start = 0, count } = request;
      const all = [[variable], ...children][variablesReference - 1];
      return pages && count
        ? [...all.slice(start, start + count), { name: '[[Prototype]]', value: '' }]
        : all;
    },
  };
  // The fields of VS Code's `Variable.toDebugProtocolObject`.
  const { name, value, type, variablesReference } = variable;
  const sent = { name, value, type, variablesReference };
  async function open(clicked: Variable = sent, container: Partial<Variable> = SCOPE) {
    return (await contentsOf(
      await completed({ variable: clicked, container }, adapter),
      adapter,
    )) as Elements;
  }
  return { open, requests, sent };
}

describe("a debugger's variable", () => {
  const array = { name: 'words', value: '{...}', variablesReference: 2 };
  const long = { ...array, indexedVariables: 25_000 };
  const counting = (from: number, length: number) => Array.from({ length }, (_, at) => String(from + at));

  it('is read in pages, by the length that only its container tells', async () => {
    const { open, requests } = adapterOf(long, [elements(25_000)]);
    assert.deepEqual(await open(), { values: counting(0, 25_000), declared: 'unsigned int', notes: [] });
    assert.deepEqual(
      requests.slice(1).map(({ start, count }) => [start, count]),
      [
        [0, 10_000],
        [10_000, 10_000],
        [20_000, 5000],
      ],
    );
  });

  it('is refused past the limit, before any element is asked for', async () => {
    const { open, requests } = adapterOf({ ...array, indexedVariables: 2 ** 24 + 1 }, []);
    await assert.rejects(open(), /limited to 16,777,216 words/);
    assert.equal(requests.length, 1);
  });

  it('gives only the range of a range node, whether or not the adapter pages', async () => {
    for (const pages of [true, false]) {
      const { open, sent } = adapterOf(long, [elements(25_000)], { pages });
      const { values, notes } = await open({ name: '[100..199]', value: '', variablesReference: 2 }, sent);
      assert.deepEqual([values, notes], [counting(100, 100), []]);
    }
  });

  it('says when it was cut short', async () => {
    const noteOf = async (variable: Variable, children: Variable[], cancelled = false) =>
      (await adapterOf(variable, [children], { cancelled }).open()).notes.join();
    assert.match(
      await noteOf({ ...array, type: 'unsigned int [5000]' }, elements(1000)),
      /1,000 of the 5,000/,
    );
    assert.match(await noteOf({ ...array, value: 'size=300' }, elements(256)), /256 of the 300/);
    assert.match(await noteOf(array, [...elements(50), { name: '[More]', value: '' }]), /only the first 50/);
    assert.match(await noteOf(long, elements(25_000), true), /10,000 of the 25,000/);
    assert.match(await noteOf(array, elements(4).toSpliced(1, 1)), /indices of words have gaps/);
    assert.equal(await noteOf({ ...array, type: 'int [4]' }, elements(4)), '');
  });

  it("has its elements' type, also through vectors within it", async () => {
    assert.equal((await adapterOf(array, [elements(4, 'float')]).open()).declared, 'float');
    const lanes = (x: string, y: string) => [
      { name: 'y', value: y, type: 'float' },
      { name: 'x', value: x, type: 'float' },
    ];
    const vectors = [3, 4].map((variablesReference, at) => ({
      name: `[${at}]`,
      value: '{...}',
      variablesReference,
    }));
    const { open } = adapterOf(array, [vectors, lanes('1', '0'), lanes('0.5', '2')]);
    assert.deepEqual(await open(), { values: ['1', '0', '0.5', '2'], declared: 'float', notes: [] });
  });
});
