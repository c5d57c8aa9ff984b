import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { printCount } from '../../codec/print';
import type { RecordShape } from '../../codec/record';
import { isLeaf, leavesOf, type Part, partAt, partCount, wholeOf } from '../../codec/recordParts';
import { hueClass } from '../value/segments';
import { MemberBits } from './MemberBits';
import { hasInputs, MemberInputs } from './MemberInputs';

const PARTS_AT_A_TIME = 64;
/** A member with no more scalars than this starts open. */
const FEW_SCALARS = 16;

interface Tree {
  /** The path of the one scalar whose bits are shown. */
  readonly opened: string | undefined;
  readonly setOpened: (path: string | undefined) => void;
  /** The record is too large to hold values. */
  readonly offsetsOnly: boolean;
}

function isWithin(path: string | undefined, part: Part): boolean {
  return path !== undefined && path.startsWith(part.path) && /^[.[]/.test(path.slice(part.path.length));
}

function startsOpen(part: Part, { opened }: Tree): boolean {
  const { shape } = part;
  const isTail = shape.kind === 'array' && shape.count === undefined;
  if (isWithin(opened, part) || isTail) return true;
  return !hasInputs(part) && leavesOf(part, FEW_SCALARS + 1).length <= FEW_SCALARS;
}

function MemberRow({ part, tree }: { readonly part: Part; readonly tree: Tree }): VNode {
  const [showsParts, setShowsParts] = useState(() => startsOpen(part, tree));
  const { name, path, offset, trail, typeName } = part;
  const isOpen = isLeaf(part) ? tree.opened === path : showsParts;
  const toggle = (): void =>
    isLeaf(part) ? tree.setOpened(isOpen ? undefined : path) : setShowsParts(!isOpen);
  return (
    <>
      <div
        class={`member ${hueClass(trail[0])}`}
        style={{ '--depth': trail.length - 1 }}
        role="group"
        aria-label={`Member ${path}`}
      >
        <span class="offset muted" title="Offset in bytes">
          {offset}
        </span>
        <button
          class="disclosure"
          aria-expanded={isOpen}
          aria-label={`${isLeaf(part) ? 'Bits' : 'Parts'} of ${path}`}
          title={typeName ? `${typeName} ${path}` : path}
          disabled={isLeaf(part) && tree.offsetsOnly}
          onClick={toggle}
        >
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d="m6 4 4 4-4 4" />
          </svg>
          <b>{name}</b>
          <span class="muted">{typeName}</span>
        </button>
        {!tree.offsetsOnly && <MemberInputs part={part} isOpen={isOpen} />}
      </div>
      {isOpen && (isLeaf(part) ? <MemberBits leaf={part} /> : <Parts parent={part} tree={tree} />)}
    </>
  );
}

function Parts({ parent, tree }: { readonly parent: Part; readonly tree: Tree }): VNode {
  const [limit, setLimit] = useState(PARTS_AT_A_TIME);
  const count = partCount(parent.shape);
  return (
    <>
      {Array.from({ length: Math.min(count, limit) }, (_, index) => (
        <MemberRow key={index} part={partAt(parent, index)} tree={tree} />
      ))}
      {count > limit && (
        <button class="link more" onClick={() => setLimit(limit * 2)}>
          Show more of the {printCount(count)} in {parent.path || parent.name}
        </button>
      )}
    </>
  );
}

interface Props {
  readonly shape: RecordShape;
  readonly offsetsOnly: boolean;
  /** The path of a scalar to show the bits of at first. */
  readonly first?: string;
}

/** The members as a tree, each at its offset. */
export function Members({ shape, offsetsOnly, first }: Props): VNode {
  const [opened, setOpened] = useState(first);
  return (
    <section class="members" aria-label="Members">
      <Parts parent={wholeOf(shape)} tree={{ opened, setOpened, offsetsOnly }} />
    </section>
  );
}
