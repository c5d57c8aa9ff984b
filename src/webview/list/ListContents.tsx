import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useInspector } from '../context';
import { chosenTarget } from '../function/DecoderChoice';
import { FunctionList } from '../function/FunctionList';
import type { Value } from '../value/value';
import { usePlace } from './DecodedView';
import type { ListProps } from './ListFrame';
import { RecordList } from './RecordList';
import { LayoutList } from './LayoutList';

/** The value as it was when the view was last shown, so that a hidden list is not decoded again. */
function useShownValue(active: boolean): Value {
  const { value } = useInspector();
  const shown = useRef(value);
  if (active) shown.current = value;
  return shown.current;
}

/** An open list, decoded by the function, the record or the layout that the inspector has. */
export function ListContents(props: ListProps): VNode {
  const { layout, record } = useShownValue(props.active);
  const place = usePlace();
  const target = chosenTarget(useInspector().functions);
  if (target) return <FunctionList {...props} target={target} layout={layout} place={place} />;
  return record ? (
    <RecordList {...props} record={record} place={place} />
  ) : (
    <LayoutList {...props} layout={layout} place={place} />
  );
}
