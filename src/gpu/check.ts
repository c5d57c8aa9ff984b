import { decode, fieldCode } from '../codec/decode';
import type { Component } from '../codec/encode';
import { isPlainInteger } from '../codec/integers';
import type { Layout } from '../codec/layout';
import { VectorList, WordList } from './lanes';
import { worstVerdict, type Direction, type RouteCheck, type Unavailable, type ValueCheck } from './results';
import { bestRoute } from './routes';
import type { GpuSession } from './session';
import { runTrial } from './trial';

/** Integers stay exact at any width. */
function componentsOf(layout: Layout, word: bigint): Component[] {
  return decode(layout, word).map((value, index) =>
    !layout.step && isPlainInteger(layout.fields[index]) ? fieldCode(layout.fields[index], word) : value,
  );
}

/** Has the GPU decode `word`, and encode `vector` or else what `word` decodes to. Never rejects. */
export function checkValue(
  session: GpuSession,
  layout: Layout,
  word: bigint,
  vector?: readonly Component[],
): Promise<ValueCheck | Unavailable> {
  return session.use(async (gpu) => {
    const check = async (direction: Direction, inputs: WordList | VectorList): Promise<RouteCheck> =>
      (await runTrial(gpu, layout, await bestRoute(gpu, layout, direction), inputs)).describe(0);
    const routes = await Promise.all([
      check('decode', WordList.of(layout, [BigInt.asUintN(layout.width, word)])),
      check('encode', VectorList.of(layout, [vector ?? componentsOf(layout, word)])),
    ]);
    return { verdict: worstVerdict(routes.map(({ verdict }) => verdict)), adapter: gpu.adapter, routes };
  });
}
