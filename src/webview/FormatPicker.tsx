import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formats } from '../codec/catalogue';
import { storageWidth } from '../codec/fieldText';
import { ownLayouts, printFields } from '../codec/layoutText';
import { layoutOffered } from '../features/converter/offered';
import { useInspector } from './context';
import { isSource, layoutOrSourceReader } from './record/entry';
import { Feedback, TextInput } from './value/TextInput';
import { withLayout } from './value/value';

export function FormatPicker(): VNode {
  const { host, value, own, offered, named, records, edit, type, endTyping } = useInspector();
  const { layout, record } = value;
  const mine = useMemo(() => ownLayouts(own), [own]);
  const all = [...formats(), ...offered.map(layoutOffered), ...mine];
  const groups = [
    { label: 'Your layouts', layouts: mine },
    {
      label: 'Flags and enums in the workspace',
      layouts: offered.filter(({ isSet }) => isSet).map(layoutOffered),
    },
    { label: 'Layouts in the workspace', layouts: offered.filter(({ isSet }) => !isSet).map(layoutOffered) },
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
  const listed = !record && namesake?.width === layout.width;
  const unlisted =
    record?.shape.name ?? (namesake ? `${layout.id} in ${layout.width} bits` : (layout.id ?? 'custom'));

  /** An input would join the lines, and a comment would then hide the members after it. */
  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text') ?? '';
    if (!isSource(text)) return;
    event.preventDefault();
    event.stopPropagation();
    type('layout', text, layoutOrSourceReader, named);
    endTyping();
  }

  function pick(select: HTMLSelectElement): void {
    const { record: index } = select.selectedOptions[0].dataset;
    const picked = all.find(({ id }) => id === select.value);
    if (index !== undefined) {
      host.send({ type: 'openRecord', ...records[Number(index)] });
      // It shows what is open until the editor has answered.
      select.value = listed ? (layout.id ?? '') : '';
    } else if (picked) edit((old) => withLayout(old, picked));
  }

  return (
    <section class="format" aria-label="Format and layout">
      <label class="labelled">
        <span>Format</span>
        <select
          aria-label="Format"
          value={listed ? layout.id : ''}
          onChange={(event) => pick(event.currentTarget)}
        >
          {!listed && <option value="">{unlisted}</option>}
          {records.length > 0 && (
            <optgroup label="Records in the workspace">
              {records.map(({ name, file, nth }, index) => (
                <option key={index} value={`record ${index}`} data-record={index}>
                  {name} · {file}
                  {nth > 1 && ` (${nth})`}
                </option>
              ))}
            </optgroup>
          )}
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
      <label class="labelled grow" onPasteCapture={onPaste}>
        <span>Layout, an API’s name, or a struct</span>
        <TextInput
          id="layout"
          label="Layout"
          text={record ? '' : layout.step ? (layout.id ?? '') : printFields(layout)}
          reader={layoutOrSourceReader}
          list="format-names"
          placeholder={record ? 'Paste another struct' : 'x:snorm10 y:snorm10 z:snorm10 flags:uint2'}
        />
      </label>
      {suggestions}
      <Feedback inputs={['layout']} />
    </section>
  );
}
