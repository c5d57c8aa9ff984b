import { scriptCodeOf } from '../../records/script/code';
import { scriptDescriptors } from '../../records/script/pipelines';
import type { Descriptor } from '../../records/vertex/descriptor';
import { vertexStages, type VertexStage } from '../../records/vertex/inputs';
import { nativeDescriptors } from '../../records/vertex/native';
import { isIgnored } from '../../workspace/annotations';
import type { Module } from '../../workspace/module';
import type { Breach, Contract, End, Ends, Place } from '../contract';
import { fileNameOf } from '../fileNames';
import { isRejected, isSameEnd, type NamedEnd } from '../pairing';
import type { RecordEnd } from './ends';
import { records } from './structs';
import { endsFrom, shaderKeys, sourceKey, type ShaderEnd } from './shaders';
import { descriptorProblem, inputProblem, type VertexProblem } from './vertexProblems';

// Vertex descriptors, and the structs and the vertex shaders that they describe.

export interface DescriptorEnd extends End, Descriptor<Place> {}

interface StageEnd extends ShaderEnd, NamedEnd, VertexStage<Place> {}

const found = new WeakMap<Module, readonly Descriptor[]>();

export function descriptorsIn(module: Module): readonly Descriptor[] {
  const { language, text } = module.source;
  const read = (): Descriptor[] =>
    language === 'cpp'
      ? nativeDescriptors(module)
      : language === 'script' && text.includes('arrayStride')
        ? scriptDescriptors(scriptCodeOf(module))
        : [];
  return found.get(module) ?? found.set(module, module.withinLimits(read) ?? []).get(module)!;
}

interface Judged {
  readonly stage: StageEnd;
  readonly problem?: VertexProblem;
}

/**
 * The vertex shader that a descriptor is for. A script's pipeline names it. Other code only names some shaders, and
 * then it is wrong only if it suits none of those that take just its inputs.
 */
function judged(descriptor: DescriptorEnd, ends: Ends): Judged | undefined {
  const { shaders, allInputs, attributes, language } = descriptor;
  const stages = shaders.flatMap((source) =>
    endsFrom(vertexShaders, descriptor, source, ends).filter(
      (stage) => (source.entry ?? stage.entry) === stage.entry && !isRejected(descriptor, stage),
    ),
  );
  const isNamed = language === 'script' && allInputs && stages.length === 1;
  const given = allInputs ?? attributes.map(({ input }) => input);
  const fits = ({ inputs }: StageEnd): boolean =>
    inputs.length === given.length &&
    inputs.every((each) => each.inputs.some((input) => given.includes(input)));
  const all = (isNamed ? stages : stages.filter(fits)).map((stage) => ({
    stage,
    problem: inputProblem(descriptor, stage.inputs),
  }));
  return all.find(({ problem }) => !problem) ?? all.at(0);
}

function breachAt(place: Place, { message }: VertexProblem, other: Place | undefined, said: string): Breach {
  return { kind: 'record-mismatch', place, message, related: other ? [{ place: other, message: said }] : [] };
}

/** The same problem, on the shader's input or the struct's member. */
function echoAt(place: Place, problem: VertexProblem): Breach[] {
  const { file, from } = problem.place;
  const message = `In ${fileNameOf(file)}:${from.line}: ${problem.message}`;
  return isIgnored('record-mismatch', problem.place)
    ? []
    : [breachAt(place, { ...problem, message }, problem.place, 'The attribute is described here.')];
}

function outcome({ stage, problem }: Judged): string {
  return problem
    ? 'they differ'
    : `${stage.inputs.length} ${stage.inputs.length > 1 ? 'inputs agree' : 'input agrees'}`;
}

export const vertexDescriptors: Contract<DescriptorEnd> = {
  *gather({ module, placeOf }) {
    for (const descriptor of descriptorsIn(module)) {
      const attributes = descriptor.attributes.map((each) => ({
        ...each,
        at: placeOf(each.at),
        offsetAt: each.offsetAt && placeOf(each.offsetAt),
      }));
      const structs = [descriptor.struct, ...attributes.map(({ member }) => member?.struct)].flatMap(
        (struct) => struct?.id ?? [],
      );
      const at = placeOf(descriptor.at);
      yield {
        ...descriptor,
        at,
        attributes,
        place: at,
        language: module.source.language,
        keys: [...structs, ...descriptor.shaders.map(sourceKey)],
      };
    }
  },
  check(descriptor, ends) {
    const verdict = judged(descriptor, ends);
    const own = descriptorProblem(descriptor, verdict?.stage.inputs);
    const struct = own?.member && ends.find(records, own.member.struct).at(0);
    const other = own?.other ?? (struct && memberPlace(struct, own));
    const breaches = [
      ...(own
        ? [
            {
              ...breachAt(
                own.place,
                own,
                other,
                own.other ? 'The other attribute is here.' : 'The struct is declared here.',
              ),
              fixes: own.fixes,
            },
          ]
        : []),
      ...(verdict?.problem
        ? [
            breachAt(
              verdict.problem.place,
              verdict.problem,
              verdict.problem.other,
              'The input is declared here.',
            ),
          ]
        : []),
    ];
    if (!verdict) return { breaches };
    const { entry, place } = verdict.stage;
    return {
      breaches,
      links: [
        {
          place: descriptor.place,
          title: `read by ${entry} in ${fileNameOf(place.file)} · ${outcome(verdict)}`,
          targets: [place],
        },
      ],
    };
  },
};

function memberPlace(struct: RecordEnd, { member }: VertexProblem): Place {
  return struct.members.get(member?.name ?? '')?.place ?? struct.place;
}

export const vertexShaders: Contract<StageEnd> = {
  *gather({ module, placeOf }) {
    const { source } = module;
    for (const { entry, inputs, at } of vertexStages(module)) {
      const place = placeOf(at.expansion ?? at);
      // An input that is declared in another file is reported at the entry point.
      const placed = inputs.map((input) => ({
        ...input,
        at: input.at.file === source ? placeOf(input.at) : place,
      }));
      yield {
        entry,
        name: entry,
        inputs: placed,
        at: place,
        place,
        language: source.language,
        shader: source.offset,
        keys: shaderKeys(source),
      };
    }
  },
  check(stage, ends) {
    const descriptors = new Set(stage.keys.flatMap((key) => ends.find(vertexDescriptors, key)));
    const own = [...descriptors].flatMap((descriptor) => {
      const verdict = judged(descriptor, ends);
      return verdict && isSameEnd(verdict.stage, stage) ? { ...verdict, descriptor } : [];
    });
    if (!own.length) return {};
    const shown = own.find(({ problem }) => problem) ?? own[0];
    const { name, place } = shown.descriptor;
    return {
      breaches: own.flatMap(({ problem }) => (problem ? echoAt(problem.other!, problem) : [])),
      links: [
        {
          place: stage.place,
          title: `fed by ${name} in ${fileNameOf(place.file)} · ${outcome(shown)}`,
          targets: own.map(({ descriptor }) => descriptor.place),
        },
      ],
    };
  },
};

/** The warnings on the structs of a file, from the descriptors that disagree with them. */
export const vertexStructs: Contract<RecordEnd> = {
  *gather(analysed) {
    if (analysed.module.source.language !== 'cpp') return;
    for (const struct of records.gather(analysed)) yield struct && { ...struct, keys: [] };
  },
  check(struct, ends) {
    const problems = ends
      .find(vertexDescriptors, struct.declared.id)
      .map((descriptor) => descriptorProblem(descriptor, judged(descriptor, ends)?.stage.inputs));
    return {
      breaches: problems.flatMap((problem) =>
        problem?.member?.struct === struct.declared.id ? echoAt(memberPlace(struct, problem), problem) : [],
      ),
    };
  },
};
