import type { VNode } from 'preact';
import { printCount } from '../../codec/print';
import { scriptAround, type UserFunction } from '../../features/function/find';
import type { Stop } from '../../features/function/run';
import { RUN_LIMITS } from '../../run/limits';
import { lineAt, type Site } from '../../syntax/source';
import { clip } from '../../features/hover/markdown';
import { nameOf } from '../../workspace/host';
import { useInspector } from '../context';

/** Counted from 1. A shader in a string counts the lines of its script. */
function lineOf({ file, start }: Site, { module }: UserFunction): number {
  const text = file.offset === undefined ? file.text : scriptAround(module);
  return text.slice(0, (file.offset ?? 0) + start).split('\n').length;
}

export function fileLabel(uri: string): string {
  return decodeURIComponent(nameOf(uri.replace(/\?.*/, '')));
}

interface Props {
  readonly fn: UserFunction;
  readonly site: Site;
  /** The file is named only if it is not the function's own. */
  readonly brief?: boolean;
}

/** `sky.frag:12`, which shows that code in the editor. */
export function CodeLink({ fn, site, brief }: Props): VNode {
  const { host } = useInspector();
  const { id, offset = 0 } = site.file;
  const line = lineOf(site, fn);
  if (!host.inEditor) return <span class="muted">line {line}</span>;
  const span = site.operator ?? site;
  const [start, end] = [
    offset + span.start,
    offset + Math.min(span.end, lineAt(site.file.text, span.start).end),
  ];
  const isOwn = id === fn.routine.site.file.id;
  return (
    <button
      class="link"
      title="Show in the editor"
      onClick={() => host.send({ type: 'revealCode', uri: id, start, end })}
    >
      {brief && isOwn ? `line ${line}` : `${fileLabel(id)}:${line}`}
    </button>
  );
}

/** Says which line stops a run, and quotes it. */
export function StopNote({ fn, stop }: { readonly fn: UserFunction; readonly stop: Stop }): VNode {
  const { functions } = useInspector();
  const site = stop.site.expansion ?? stop.site;
  const { start, end } = lineAt(site.file.text, site.start);
  return (
    <div class="problem stop" role="alert">
      <p>
        Running stops on <CodeLink fn={fn} site={site} brief />: {stop.reason}.{' '}
        {stop.endless && !fn.isWaitedFor && (
          <button class="link" onClick={functions.waitLonger}>
            Allow {printCount(RUN_LIMITS.exactSteps)}
          </button>
        )}
      </p>
      <code>{clip(site.file.text.slice(start, end).trim(), 200)}</code>
    </div>
  );
}
