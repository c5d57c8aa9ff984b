import type { VNode } from 'preact';
import { useInspector } from './context';

const VIEWS = { value: 'Value', list: 'List', function: 'Function', sweep: 'GPU sweep' } as const;

export type View = keyof typeof VIEWS;

interface Props {
  readonly view: View;
  readonly onView: (view: View) => void;
  readonly canUndo: boolean;
  readonly canRedo: boolean;
}

const ICONS = {
  undo: 'M5.5 2.5 2.5 5.5l3 3M2.5 5.5h7a4 4 0 0 1 0 8h-3',
  redo: 'm10.5 2.5 3 3-3 3m3-3h-7a4 4 0 0 0 0 8h3',
  export: 'M8 10.5v-8m-3 3 3-3 3 3m-8.5 4v4h11v-4',
};

function iconButton(label: string, path: string, enabled: boolean, onClick: () => void): VNode {
  return (
    <button class="icon" aria-label={label} title={label} aria-disabled={!enabled} onClick={onClick}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={path} />
      </svg>
    </button>
  );
}

export function Header({ view, onView, canUndo, canRedo }: Props): VNode {
  const { host, undo, redo, exportPage } = useInspector();
  const views = Object.keys(VIEWS) as View[];
  const hasHistory = view === 'value' || view === 'list';

  function onKeyDown({ key }: KeyboardEvent): void {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    const next = views.at((views.indexOf(view) + (key === 'ArrowLeft' ? -1 : 1)) % views.length)!;
    onView(next);
    document.getElementById(`tab-${next}`)?.focus();
  }

  return (
    <header>
      <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {views.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            role="tab"
            aria-selected={name === view}
            tabIndex={name === view ? 0 : -1}
            onClick={() => onView(name)}
          >
            {VIEWS[name]}
          </button>
        ))}
      </div>
      {hasHistory && iconButton('Undo', ICONS.undo, canUndo, undo)}
      {hasHistory && iconButton('Redo', ICONS.redo, canRedo, redo)}
      {host.inEditor && iconButton('Export the inspector as an HTML file', ICONS.export, true, exportPage)}
    </header>
  );
}
