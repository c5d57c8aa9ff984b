import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formats } from '../codec/catalogue';
import { storageWidth } from '../codec/fieldText';
import { ownLayouts, printFields } from '../codec/layoutText';
import { useInspector } from './context';
import { layoutReader } from './value/entry';
import { Feedback, TextInput } from './value/TextInput';
import { withLayout } from './value/value';

export function FormatPicker(): VNode {
  const { value, named, edit } = useInspector();
  const { layout } = value;
  const own = useMemo(() => ownLayouts(named), [named]);
  const all = [...formats(), ...own];
  const groups = [
    { label: 'Your layouts', layouts: own },
    ...[32, 16, 8, 64].map((width) => ({
      label: `${width} bits`,
      layouts: formats().filter((format) => storageWidth(format.width) === width),
    })),
  ];
  const suggestions = useMemo(
    () => (
      <datalist id="format-names">
        {formats().flatMap(({ id, names }) =>
          [...new Set(Object.values(names).flat())].map((name) => (
            <option key={id + name} value={name} label={id} />
          )),
        )}
      </datalist>
    ),
    [],
  );
  // A layout from code may be a format in a wider word.
  const namesake = all.find(({ id }) => id === layout.id);
  const listed = namesake?.width === layout.width;
  const unlisted = namesake ? `${layout.id} in ${layout.width} bits` : (layout.id ?? 'custom');

  function pick(id: string): void {
    const picked = all.find((candidate) => candidate.id === id);
    if (picked) edit((old) => withLayout(old, picked));
  }

  return (
    <section class="format" aria-label="Format and layout">
      <label class="labelled">
        <span>Format</span>
        <select
          aria-label="Format"
          value={listed ? layout.id : ''}
          onChange={(event) => pick(event.currentTarget.value)}
        >
          {!listed && <option value="">{unlisted}</option>}
          {groups.map(
            ({ label, layouts }) =>
              layouts.length > 0 && (
                <optgroup key={label} label={label}>
                  {layouts.map(({ id }) => (
                    <option key={id} value={id}>
                      {id}
                    </option>
                  ))}
                </optgroup>
              ),
          )}
        </select>
      </label>
      <label class="labelled grow">
        <span>Layout, or an API’s name</span>
        <TextInput
          id="layout"
          label="Layout"
          text={layout.step ? (layout.id ?? '') : printFields(layout)}
          reader={layoutReader}
          list="format-names"
          placeholder="x:snorm10 y:snorm10 z:snorm10 flags:uint2"
        />
      </label>
      {suggestions}
      <Feedback inputs={['layout']} />
    </section>
  );
}
