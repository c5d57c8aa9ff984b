import type { VNode } from 'preact';
import { componentNames } from '../../codec/decode';
import { hasLabels } from '../../codec/labels';
import type { Field, Layout } from '../../codec/layout';
import { arithmetic, printBitRange, printKind, printNamedComponents } from '../../codec/print';
import { useInspector } from '../context';
import { codeReader, componentReader } from './entry';
import { codeText, describeCode, describeError, describeStep, stepField } from './fieldFacts';
import { Labels } from './Labels';
import { describeNote } from './notes';
import { fieldHue } from './segments';
import { Feedback, TextInput } from './TextInput';
import { shownWord, withBits } from './value';

/** A component, a field, or as a rule both. */
interface Row {
  readonly name: string;
  readonly component?: number;
  readonly field?: Field;
}

function FieldRow({ name, component, field, id }: Row & { readonly id: number }): VNode {
  const { value, edit } = useInspector();
  const { layout, vector } = value;
  const word = shownWord(value);
  const empty = value.word === undefined;
  const step =
    field &&
    ((direction: 1 | -1): void =>
      edit((old) => {
        const next = stepField(field, shownWord(old), direction);
        return next === undefined ? old : withBits(old, () => next);
      }));
  const stepper = (direction: 1 | -1): VNode => {
    const label = `${direction > 0 ? 'Next' : 'Previous'} code of ${name}`;
    const atEnd = stepField(field!, word, direction) === undefined;
    return (
      <button
        class="icon"
        aria-label={label}
        title={label}
        aria-disabled={atEnd}
        onClick={() => step?.(direction)}
      >
        {direction > 0 ? '+' : '−'}
      </button>
    );
  };
  const gap = field && describeStep(layout, field, word);
  const asides = field ? [gap && `step ${gap}`, describeCode(field, word)].filter(Boolean) : [];
  const notes = field ? describeNote(layout, layout.fields.indexOf(field), word) : [];
  const error =
    vector && component !== undefined && describeError(layout, word, component, vector[component]);
  return (
    <div
      class={`field ${field ? fieldHue(layout, layout.fields.indexOf(field)) : 'gap'}`}
      role="group"
      aria-label={`Field ${name}`}
    >
      <div class="name">
        <b title={name}>{name}</b>
        {field && <span class="muted">{printBitRange(field)}</span>}
        {field && (
          <span class="muted kind" title={printKind(field)}>
            {printKind(field)}
          </span>
        )}
      </div>
      <div class="component">
        {component !== undefined && (
          <TextInput
            id={`component-${id}`}
            label={name}
            text={empty ? '' : printNamedComponents(layout, word)[component]}
            reader={componentReader(component)}
            onStep={step}
          />
        )}
      </div>
      <div class="stepper">
        {field && (
          <>
            {stepper(-1)}
            <TextInput
              id={`code-${id}`}
              label={`Code of ${name}`}
              text={empty ? '' : codeText(field, word)}
              reader={codeReader(field)}
              onStep={step}
            />
            {stepper(1)}
          </>
        )}
      </div>
      <div class="working">
        {field && !empty && (
          <>
            <code>{arithmetic(field, word, layout)}</code> <span class="muted">{asides.join(' · ')}</span>
          </>
        )}
      </div>
      {error && <div class="typed">{error}</div>}
      {notes.length > 0 && <div class="typed">{notes.join(' ')}</div>}
      {field && <Labels field={field} />}
      <Feedback inputs={[`component-${id}`, `code-${id}`]} />
    </div>
  );
}

const HEADINGS = { name: 'Field', component: 'Value', stepper: 'Code', working: 'From bits to value' };

/** Wide enough for the layout's longest name, value, code and arithmetic. */
function columnWidths(layout: Layout): Record<string, string> {
  const { fields } = layout;
  const widest = Math.max(...fields.map(({ width }) => width));
  const label = Math.max(...fields.map((field) => Math.max(field.name.length + 6, printKind(field).length)));
  const hasFloats = fields.some(({ kind }) => kind === 'float');
  return {
    '--name': `${Math.min(2 + label * 0.55, 13)}em`,
    '--value': hasLabels(layout) ? '20em' : widest > 32 ? '15.5em' : '9em',
    '--code': widest > 32 ? '17em' : widest > 16 ? '11.5em' : '8.5em',
    '--working': hasFloats ? `${14 + widest / 5}em` : '10em',
  };
}

export function Fields(): VNode {
  const { layout } = useInspector().value;
  const components = componentNames(layout).map((name, component): Row => ({
    name,
    component,
    field: layout.step === 'octahedral' ? undefined : layout.fields[component],
  }));
  const others = layout.fields.filter((field) => !components.some((row) => row.field === field));
  const rows = [...components, ...others.map((field): Row => ({ name: field.name, field }))];
  return (
    <section aria-label="Fields" style={columnWidths(layout)}>
      <div class="field heading" aria-hidden="true">
        {Object.entries(HEADINGS).map(([column, heading]) => (
          <span key={column} class={column}>
            <small>{heading}</small>
          </span>
        ))}
      </div>
      {rows.map((row, id) => (
        <FieldRow key={id} id={id} {...row} />
      ))}
    </section>
  );
}
