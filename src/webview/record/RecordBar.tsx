import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { RecordShape } from '../../codec/record';
import { runTimeArrayOf } from '../../codec/recordParts';
import { cppStruct } from '../../codegen/records/cpp';
import { renderDocFormat } from '../../codegen/records/renderDoc';
import { typeScriptWriter } from '../../codegen/records/typescript';
import { counted } from '../../features/lists/list';
import { useInspector } from '../context';
import { withRecord } from './entry';
import type { OpenRecord } from './openRecord';

const HOST_STRUCTS = { 'C++': cppStruct, TypeScript: typeScriptWriter };

type HostLanguage = keyof typeof HOST_STRUCTS;

function factsOf(shape: RecordShape, withRule: boolean): string {
  const tail = runTimeArrayOf(shape);
  const sizes = tail
    ? [
        tail.offset > 0 && `header ${counted(tail.offset, 'byte')}`,
        `${counted(tail.shape.stride, 'byte')} for each of ${tail.path}`,
      ]
    : [counted(shape.size, 'byte'), shape.stride !== shape.size && `stride ${shape.stride}`];
  return [...sizes, withRule && shape.rule].filter(Boolean).join(' · ');
}

/** For a record whose source leaves the rule open. */
function Rules({ shape, alternatives }: Required<Pick<OpenRecord, 'shape' | 'alternatives'>>): VNode {
  const { edit } = useInspector();
  const all = [shape, ...alternatives].sort((a, b) => (a.rule ?? '').localeCompare(b.rule ?? ''));
  const pick = (index: number): void => edit((old) => withRecord(old, all[index], all.toSpliced(index, 1)));
  return (
    <select
      aria-label="Rule"
      title="The source does not settle which rule places the members"
      value={all.indexOf(shape)}
      onChange={(event) => pick(event.currentTarget.selectedIndex)}
    >
      {all.map(({ rule }, index) => (
        <option key={index} value={index}>
          {rule}
        </option>
      ))}
    </select>
  );
}

/** The record's size and rule, and the ways to take it elsewhere. */
export function RecordBar({ record }: { readonly record: OpenRecord }): VNode {
  const { shape, alternatives = [] } = record;
  const { host, target } = useInspector();
  const [picked, setPicked] = useState<HostLanguage>();
  const language = picked ?? (['wgsl', 'typescript', 'javascript'].includes(target) ? 'TypeScript' : 'C++');
  const copy = (write: (record: RecordShape) => string) => (): void =>
    host.send({ type: 'copy', text: write(shape) });
  return (
    <section class="toolbar" aria-label="Record">
      <p class="title">
        <b>{shape.name}</b> <span class="muted">{factsOf(shape, alternatives.length === 0)}</span>
      </p>
      {alternatives.length > 0 && <Rules shape={shape} alternatives={alternatives} />}
      <div class="toolbar end">
        <button title="In the syntax of RenderDoc’s buffer viewer" onClick={copy(renderDocFormat)}>
          Copy for RenderDoc
        </button>
        <span class="split">
          <button onClick={copy(HOST_STRUCTS[language])}>Copy host struct</button>
          <select
            aria-label="Language of the host struct"
            value={language}
            onChange={(event) => setPicked(event.currentTarget.value as HostLanguage)}
          >
            {Object.keys(HOST_STRUCTS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </span>
      </div>
    </section>
  );
}
