import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Target } from '../codegen/generate';
import { reportToMarkdown } from '../gpu/markdown';
import type { GpuSession } from '../gpu/session';
import {
  RESTORED_SOURCE,
  type Notice,
  type RecordName,
  type SourceStatus,
  type ToWebview,
} from '../protocol/messages';
import { recordProblem } from '../protocol/recordChecks';
import { withOffered } from '../protocol/offeredLayout';
import { InspectorContext, type Inspector } from './context';
import { FunctionView } from './function/FunctionView';
import { useFunctions } from './function/useFunctions';
import { Header, type View } from './Header';
import type { Host } from './host';
import { asList } from './list/asList';
import { ListView } from './list/ListView';
import { useLists, type ListSource } from './list/useLists';
import { isForRecord, openedTextReader, withRecord } from './record/entry';
import { RecordView } from './record/RecordView';
import { SweepView } from './sweep/SweepView';
import { useSweep } from './sweep/useSweep';
import { Toast } from './Toast';
import { useShortcuts } from './useShortcuts';
import { isVectorOf, requestedValue } from './value/entry';
import { OPENED_TEXT, useEditor } from './value/useEditor';
import { emptyValue, fromSavedState, toSavedState } from './value/value';
import { ValueView } from './value/ValueView';
import { HEX_INPUT } from './value/Word';

export function App({ host, gpu }: { readonly host: Host; readonly gpu: GpuSession }): VNode {
  const { restored } = host;
  const [{ history, draft }, actions] = useEditor(() => ({
    value: restored ? fromSavedState(restored) : emptyValue(),
    source: restored?.source && RESTORED_SOURCE,
  }));
  const [view, setView] = useState<View>(restored?.function?.active ? 'function' : 'value');
  const [records, setRecords] = useState<readonly RecordName[]>([]);
  const [settings, setSettings] = useState<Pick<Inspector, 'own' | 'offered'>>({ own: {}, offered: [] });
  const named = useMemo(() => withOffered(settings.own, settings.offered), [settings]);
  const [target, setTarget] = useState<Target>('glsl');
  const [status, setStatus] = useState<SourceStatus>();
  const [follow, setFollow] = useState(restored?.follow ?? false);
  const lists = useLists(actions.edit);
  const [notice, setNotice] = useState<Notice>();
  const [focusWanted, setFocusWanted] = useState<object>();
  const sweep = useSweep(gpu);
  const functions = useFunctions(host, named, view === 'function');
  const { value, source: sourceId } = history.present;
  const source = status?.id === sourceId ? status : undefined;

  function changeView(next: View): void {
    if (next === 'sweep' && sweep.state.stage === 'idle') sweep.start();
    if (next !== view) scrollTo(0, 0);
    setView(next);
  }

  function openList(list: ListSource): void {
    lists.open(list);
    changeView('list');
  }

  const inspector: Inspector = {
    ...actions,
    host,
    gpu,
    named,
    records,
    openList,
    ...settings,
    target,
    setTarget,
    value,
    draft,
    show(shown): void {
      actions.open(() => shown);
      changeView('value');
      setFocusWanted({});
    },
    openIfList(text): boolean {
      const isOne = isForRecord(value, text) || isVectorOf(value.layout, text, named);
      const list = isOne ? undefined : asList(text, named);
      if (list) openList({ name: 'Pasted list', text });
      return list !== undefined;
    },
    functions,
    showFunction: () => changeView('function'),
    showList: () => changeView('list'),
    exportPage(): void {
      const report = sweep.state.stage === 'done' ? reportToMarkdown(sweep.state.report) : undefined;
      const { saved, code } = functions.forExport();
      host.send({ type: 'exportPage', state: { ...toSavedState(value), function: saved }, report, code });
    },
  };

  function receive(message: ToWebview): void {
    switch (message.type) {
      case 'settings':
        return setSettings({ own: message.layouts, offered: message.offered ?? [] });
      case 'records':
        return setRecords(message.records);
      case 'language':
        return setTarget(message.language as Target);
      case 'source':
        return setStatus(message.source);
      case 'notice':
        return setNotice(message);
      case 'open': {
        const { request, followed } = message;
        const { record, alternatives } = request;
        const problem = record === undefined ? undefined : recordProblem(record);
        if (problem) return setNotice({ text: problem, problem: true });
        actions.open(
          (old) => (record ? withRecord(old, record, alternatives) : requestedValue(request, old)),
          message.source?.id,
        );
        setStatus(message.source);
        setNotice(undefined);
        // A layout with no value is for whatever is open, be it a list.
        const forList = view === 'list' && (request.layout ?? record) && !request.word && !request.vector;
        if (!forList) changeView('value');
        return followed ? undefined : setFocusWanted({});
      }
      case 'openText':
        if (inspector.openIfList(message.text)) return;
        actions.type(OPENED_TEXT, message.text, openedTextReader, named);
        actions.endTyping();
        changeView('value');
        return setFocusWanted({});
      case 'openList':
      case 'openFile':
        return openList(message);
      case 'openFunction':
        functions.receive(message);
        return changeView('function');
      case 'code':
      case 'pairs':
        return functions.receive(message);
      case 'sweep':
        sweep.start();
        return setView('sweep');
      case 'export':
        return inspector.exportPage();
    }
  }

  const latestReceive = useRef(receive);
  latestReceive.current = receive;
  useLayoutEffect(() => host.listen((message) => latestReceive.current(message)), [host]);
  useLayoutEffect(
    () => host.send({ type: 'follow', follow: follow && view === 'value' }),
    [host, follow, view],
  );
  useLayoutEffect(() => host.send({ type: 'showing', source: sourceId }), [host, sourceId]);
  useLayoutEffect(
    () => host.save({ ...toSavedState(value), source: source?.saved, follow, function: functions.saved }),
    [host, value, source, follow, functions.saved],
  );
  useLayoutEffect(() => {
    const input = focusWanted && document.querySelector<HTMLInputElement>(`#${HEX_INPUT}`);
    input?.focus();
    input?.select();
  }, [focusWanted]);
  useShortcuts(actions);

  return (
    <InspectorContext.Provider value={inspector}>
      <Header
        view={view}
        onView={changeView}
        canUndo={history.past.length > 0}
        canRedo={history.future.length > 0}
      />
      <main>
        <div role="tabpanel" aria-labelledby={`tab-${view}`}>
          {view === 'value' && value.record && (
            <RecordView record={value.record} follow={follow} onFollow={setFollow} />
          )}
          {view === 'value' && !value.record && (
            <ValueView source={source} follow={follow} onFollow={setFollow} />
          )}
          <ListView active={view === 'list'} lists={lists} />
          {view === 'function' && <FunctionView functions={functions} />}
          {view === 'sweep' && <SweepView {...sweep} />}
        </div>
      </main>
      <Toast notice={notice} onDismiss={setNotice} />
    </InspectorContext.Provider>
  );
}
